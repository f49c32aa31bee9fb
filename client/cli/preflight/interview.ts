import { Refusal } from "../../../shared/errors.ts";
import type { Proposal } from "../../../shared/methods/preflight.ts";
import type { Result } from "../../../shared/methods.ts";
import type { Connection } from "../../connection.ts";
import { sendFromEditor } from "../input/editor.ts";
import { hanging } from "../terminal/flow.ts";
import { type Prompt, withPrompt } from "../terminal/prompt.ts";
import { stderr } from "../terminal/screen.ts";
import { dim, line, yellow } from "../terminal/text.ts";
import { isFault } from "../views/findings.ts";
import { warning } from "../views/phrases.ts";
import { proposalHeading, refinedLines } from "../views/preflight.ts";
import { draftOf, type Refined, readDraft, withAnswers } from "./draft.ts";

type Report = Result<"queue.preflight">;

/** Goes through the proposals with the person, and offers to end a pause. Returns the report as it then stands. */
export function interview(daemon: Connection, report: Report): Promise<Report> {
  const { proposals, paused, findings } = report;
  const next = paused ? "The queue is still paused: xonectl resume" : "xonectl ls";
  const cancelled = new Refusal(
    "invalid",
    "What you accepted is kept, and the other tasks are as you wrote them.",
    next,
  );
  return withPrompt(cancelled, async (prompt) => {
    for (const proposal of proposals) await consider(proposal, daemon, prompt);
    if (!paused || findings.some(isFault)) return report;
    stderr.write("\n");
    if (!(await prompt.confirm("The queue is paused. Resume it?"))) return report;
    await daemon.call("queue.resume", {});
    return { ...report, paused: false, findings: findings.filter(({ next }) => next !== "xonectl resume") };
  });
}

async function consider(proposal: Proposal, daemon: Connection, prompt: Prompt): Promise<void> {
  const { width } = stderr;
  stderr.write(proposalHeading(proposal, width));
  const answers = [];
  for (const question of proposal.questions) {
    stderr.write(hanging(yellow("  ? "), question, width));
    const answer = await prompt.ask("    Answer, or Enter to leave it open: ");
    if (answer !== "") answers.push({ question, answer });
  }
  stderr.write(refinedLines(proposal, width));

  const proposed = { brief: withAnswers(proposal.brief, answers), criteria: proposal.criteria };
  const own = answers.length > 0 ? { brief: withAnswers(proposal.original, answers), criteria: [] } : null;
  const chosen = await choose(proposal, prompt, proposed, own);
  if (chosen) await deliver(proposal.id, chosen, daemon, prompt);
}

async function choose(
  proposal: Proposal,
  prompt: Prompt,
  proposed: Refined,
  own: Refined | null,
): Promise<Refined | null> {
  for (;;) {
    const choice = (await prompt.ask("  [A]ccept, [e]dit, or [k]eep your own words? ")).toLowerCase();
    if (/^(a|accept|y|yes|)$/.test(choice)) return proposed;
    if (/^(k|keep|n|no)$/.test(choice)) return own;
    if (!/^(e|edit)$/.test(choice)) continue;
    const draft = { noun: "brief", start: draftOf(proposed), guide: `Your own words:\n\n${proposal.original}` };
    const edited = await prompt
      .aside(() => sendFromEditor(draft, async (text) => readDraft(text)))
      .catch((error) => void stderr.write(warning(error.message, stderr.width)));
    if (edited?.brief) return edited;
  }
}

/** The task may have begun, if the person took long. Their answers are then not lost. */
async function deliver(id: number, refined: Refined, daemon: Connection, prompt: Prompt): Promise<void> {
  const refusal = await daemon.call("task.refine", { id, ...refined }).then(() => null, unlessFatal);
  if (!refusal) return stderr.write(line(dim("  Saved. Your first words are kept too.")));
  stderr.write(warning(refusal.message, stderr.width));
  if (!refusal.next.startsWith("xonectl feedback") || !(await prompt.confirm("  Send this as feedback?"))) return;
  const text = refined.criteria.length > 0 ? draftOf(refined) : refined.brief;
  await daemon
    .call("task.feedback", { id, text })
    .catch((error) => stderr.write(warning(unlessFatal(error).message, stderr.width)));
}

/** What went wrong with one task is no reason to drop the others. */
function unlessFatal(error: Refusal): Refusal {
  if (error.code === "no-daemon") throw error;
  return error;
}
