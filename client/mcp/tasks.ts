import type { Check } from "../../shared/evidence.ts";
import type { Status } from "../../shared/status.ts";
import type { Task } from "../../shared/task.ts";
import { gapsIn, observations } from "../evidence.ts";
import { clip, fitting, ROOM } from "./fit.ts";

/** A task in a line. What is absent is left out, but never a caveat. */
export function rowOf({ id, title, project, state, reason, waiting, caveats, landed, after }: Task) {
  const why = reason ?? waiting;
  return {
    id,
    title,
    project,
    state,
    ...(why && { why: `${why.code}: ${clip(why.message, 160)}` }),
    ...(caveats.length > 0 && { caveats: caveats.map(({ code }) => code) }),
    ...(landed && { landed }),
    ...(after && { after }),
  };
}

export function listOf({ counts, paused, holds }: Status, tasks: Task[]) {
  const rows = fitting(tasks.map(rowOf), ROOM);
  const cut = rows.length < tasks.length && `${tasks.length - rows.length} more did not fit. Ask by state or project.`;
  return { counts, paused, holds: holds.map(({ message }) => clip(message, 500)), tasks: rows, ...(cut && { cut }) };
}

export function cardOf(task: Task) {
  const { reason, waiting, evidence, turns } = task;
  const some = (texts: string[]) => {
    const shown = fitting(
      texts.map((text) => clip(text, 400)),
      1500,
    );
    return shown.length < texts.length ? [...shown, `[${texts.length - shown.length} more]`] : shown;
  };
  return {
    ...rowOf(task),
    why: undefined,
    reason: reason && { ...reason, message: clip(reason.message, 3000) },
    waiting,
    caveats: task.caveats.map(({ code, message }) => ({ code, message: clip(message, 300) })),
    brief: clip(task.brief, 4000),
    criteria: some(task.criteria),
    branch: task.branch,
    base: task.base,
    head: task.head,
    turns: turns.length,
    agentClaims: clip(turns.at(-1)?.message ?? "", 1500),
    evidence: evidence && {
      changes: evidence.changes,
      checks: some(evidence.checks.map(lineOf)),
      observed: some(observations(evidence).map(({ text }) => text)),
      notChecked: some(gapsIn(evidence)),
      verdict: evidence.verdict,
      judge: some(evidence.judge ? [evidence.judge.summary, ...evidence.judge.findings] : []),
    },
  };
}

export function lineOf({ command, status, output }: Check): string {
  return `${status}: ${clip(command, 100)}${status === "passed" || !output ? "" : `\n${output.slice(-250)}`}`;
}
