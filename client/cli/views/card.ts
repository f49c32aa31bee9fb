import type { FileChange } from "../../../shared/evidence.ts";
import type { Task, Turn } from "../../../shared/task.ts";
import { age, clockTime, duration, grouped, oneLine, pathOnOneLine, short, totalOf, WITHHELD } from "../../words.ts";
import { hanging, paragraph } from "../terminal/flow.ts";
import { bold, dim, joined, line, type Text } from "../terminal/text.ts";
import { observed, unchecked } from "./evidence.ts";
import { fileLines } from "./files.ts";
import { fold, type Layout, omitted } from "./fold.ts";
import { dotted, homeRelative, nextStep, size, spendOf, warning } from "./phrases.ts";
import { turnOutcome } from "./results.ts";
import { explanation, stateOf } from "./standing.ts";

const margin = "  ";
const FILES_SHOWN = 10;
const TURNS_SHOWN = 5;

/** One task, to be read in a minute. `files` is what git says it changed, or why git cannot say. */
export function card(task: Task, files: FileChange[] | string, layout: Layout, now: number): Text {
  const { width } = layout;
  const section = (heading: Text, ...body: Text[]) => ["\n", line(heading), body];
  const claim = task.turns.findLast(({ message }) => /\S/.test(message));
  const hasBegun = task.turns.length > 0 || task.evidence !== null;
  const gaps = hasBegun ? unchecked(task.evidence, layout) : [];
  const since = `${age(task.changedAt, now)} ago`;
  return [
    paragraph(bold(`Task ${task.id}: ${oneLine(task.title)}`), width),
    line(dotted(stateOf(task), dim(task.state === "running" ? `started ${since}` : since))),
    explanation(task, width),
    "\n",
    facts(task, width),
    task.brief.trim() !== task.title &&
      section(bold("Brief"), paragraph(fold(task.brief, layout, { lines: 8 }), width, { margin })),
    task.criteria.length > 0 &&
      section(
        bold("Criteria"),
        task.criteria.map((criterion) => hanging("  - ", criterion, width)),
      ),
    task.originalBrief !== null &&
      section(bold("Your first words"), paragraph(fold(task.originalBrief, layout, { lines: 4 }), width, { margin })),
    hasBegun &&
      section(
        [bold("Observed by xone"), task.head !== null && dim(` at ${short(task.head)}`)],
        turns(task.turns, layout),
        changeLines(files, layout),
        withheld(task, width),
        task.evidence && observed(task.evidence, layout),
      ),
    claim !== undefined &&
      section(
        [bold("Claimed by the agent"), dim(` in turn ${claim.n}, not verified`)],
        paragraph(fold(claim.message, layout, { lines: 12, keep: "end" }), width, { margin }),
      ),
    gaps.length > 0 && section(bold("Not checked"), gaps),
    task.state === "done" &&
      task.landed === null &&
      task.head !== task.base && ["\n", nextStep(`xonectl diff ${task.id}`, width)],
  ];
}

function facts(task: Task, width: number): Text {
  const fact = (name: string, value: Text) => hanging(dim(name.padEnd(10)), value, width);
  const { usage, checks, attachments } = task;
  return [
    fact("Project", homeRelative(task.project)),
    fact("Branch", [task.branch, dim(" from "), task.target]),
    fact("Landed", task.landed && [short(task.landed), dim(" at "), clockTime(task.landedAt ?? task.changedAt)]),
    fact("Review", task.pullRequest),
    fact("After", task.after !== null && `task ${task.after}`),
    fact("Start", task.notBefore && `no sooner than ${clockTime(task.notBefore)}`),
    fact("Source", task.source && pathOnOneLine(homeRelative(task.source))),
    fact("Agent", [task.agent, task.judge !== null && [dim(", judge "), task.judge]]),
    fact("Checks", checks && (checks.join("\n") || "none")),
    fact("Allowed", joined([task.allowTestChanges && "test changes", task.allowBaseFailures && "base failures"], ", ")),
    fact("Attached", attachments.map(({ name }) => pathOnOneLine(name)).join(", ")),
    fact("Spent", task.spend.ms > 0 && spendOf(task.spend)),
    fact(
      "Tokens",
      usage && `${grouped(usage.input)} in (${grouped(usage.cacheRead)} cached), ${grouped(usage.output)} out`,
    ),
  ];
}

function turns(all: Turn[], { width, full }: Layout): Text {
  const shown = full ? all : all.slice(-TURNS_SHOWN);
  return [
    shown.length < all.length && line(margin, omitted(all.length - shown.length, "turn", "end")),
    shown.map((turn) => {
      const took = duration(Date.parse(turn.endedAt) - Date.parse(turn.startedAt));
      const commit = turn.commit ? short(turn.commit) : "no changes";
      const summary = dotted([`Turn ${turn.n} `, turnOutcome(turn)], dim(turn.purpose), dim(took), dim(commit));
      return [line(margin, summary), paragraph(dim(turn.detail), width, { margin: "    " })];
    }),
  ];
}

export function changeLines(files: FileChange[] | string, { width, full }: Layout): Text {
  if (typeof files === "string") return paragraph(`The changes cannot be listed. ${files}`, width, { margin });
  if (files.length === 0) return line(margin, "Changed nothing");
  const shown = full ? files : files.slice(0, FILES_SHOWN);
  return [
    line(margin, "Changed ", size(totalOf(files))),
    fileLines(shown, "    "),
    shown.length < files.length && line("    ", omitted(files.length - shown.length, "file")),
  ];
}

function withheld(task: Task, width: number): Text {
  const files = task.withheld.map(({ path, why }) => `${pathOnOneLine(path)} ${WITHHELD[why]}`);
  const text = [`Withheld from every commit, in ${homeRelative(task.folder)}/withheld:`, ...files].join("\n");
  return files.length > 0 && warning(text, width, margin);
}
