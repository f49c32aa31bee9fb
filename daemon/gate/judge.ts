import type { Judgement, Verdict } from "../../shared/evidence.ts";
import type { Agent, Outage } from "../agents/agent.ts";
import { askOnce, type Question } from "../agents/once.ts";
import { formatDuration } from "../config/duration.ts";
import { JUDGE_INSTRUCTIONS } from "./request.ts";
import { readVerdict } from "./verdict.ts";

export interface Hearing extends Omit<Question, "role" | "instructions"> {
  name: string;
  commit: string;
}

export interface Judged {
  verdict: Verdict | null;
  judge: Judgement;
  outage?: Outage;
}

/** Anything short of a well-formed verdict on this very commit is asked for once more, then is no verdict. Never rejects. */
export async function askJudge(agent: Agent, hearing: Hearing): Promise<Judged> {
  const { malformed, ...first } = await hear(agent, hearing);
  if (!malformed) return first;
  hearing.emit({ type: "notice", by: "judge", text: `${first.judge.summary} The judge is asked once more.` });
  const text = `${hearing.request.text}\n\nAn earlier answer could not be used. ${first.judge.summary} End with the JSON object, and nothing after it.`;
  const { malformed: _, ...second } = await hear(agent, { ...hearing, request: { ...hearing.request, text } });
  return second;
}

async function hear(
  agent: Agent,
  { name, commit, site, emit, ...question }: Hearing,
): Promise<Judged & { malformed?: true }> {
  const result = await askOnce(agent, {
    ...question,
    role: "judge",
    instructions: JUDGE_INSTRUCTIONS,
    site: { ...site, writable: false, env: { ...site.env, XONE_ROLE: "judge", XONE_COMMIT: commit } },
    emit: (event) => emit({ ...event, by: "judge" }),
  });
  const none = (summary: string) => ({ verdict: null, judge: { agent: name, summary, findings: [] } });
  if (!result) return none(`It timed out after ${formatDuration(question.limitMs)}.`);
  if (result.outcome === "cut") return { ...none(`${result.detail.replace(/\.$/, "")}.`), outage: result.outage };
  const answer = readVerdict(result.message, commit);
  if ("problem" in answer) return { ...none(answer.problem), malformed: true };
  return { verdict: answer.verdict, judge: { agent: name, summary: answer.summary, findings: answer.findings } };
}
