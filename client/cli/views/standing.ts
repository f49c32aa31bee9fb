import { groupBy } from "../../../shared/groups.ts";
import type { Task } from "../../../shared/task.ts";
import { count, oneLine, STAGES, waitOf } from "../../words.ts";
import { paragraph } from "../terminal/flow.ts";
import { bold, dim, line, type Text, yellow } from "../terminal/text.ts";
import { truncate } from "../terminal/width.ts";
import { nextStep, STATE_STYLES, warning } from "./phrases.ts";

/** What a task and its `state` events have in common. */
export type Standing = Pick<Task, "state" | "reason" | "waiting" | "caveats"> & Partial<Pick<Task, "stage" | "landed">>;

/** The state, and in a word or two what qualifies it: "parked (question)", "done with 1 caveat". */
export function stateOf({ state, reason, caveats, stage, landed }: Standing): Text {
  const word = [bold(STATE_STYLES[state](state)), landed ? " and landed" : null];
  if (reason) return [word, ` (${reason.code})`];
  if (stage) return [word, ` (${STAGES[stage]})`];
  return state === "done" && caveats.length > 0 ? [word, " with ", yellow(count(caveats.length, "caveat"))] : word;
}

/** Why a task waits or is parked, and what a done task went without. Never folded. */
export function explanation({ reason, waiting, caveats }: Standing, width: number): Text {
  const margin = "  ";
  return [
    reason && paragraph(reason.message, width, { margin }),
    waiting && paragraph(waitOf(waiting), width, { margin }),
    caveats.map(({ code, message }) => warning([yellow(`${code}:`), " ", message], width, margin)),
    reason && nextStep(reason.next, width, margin),
  ];
}

/** Where a task stands, in a few lines. Every verb that changes a task answers with this. */
export function standing(task: Task, width: number): Text {
  const heading = [`Task ${task.id} is `, stateOf(task), dim(": "), oneLine(task.title)];
  return [line(truncate(heading, width)), explanation(task, width)];
}

/** Where queued tasks stand, with each cause said once however many tasks it holds. */
export function standingOfQueued(tasks: Task[], width: number): Text {
  return groupBy(tasks, ({ waiting }) => waiting?.message).map((alike) => {
    const [first] = alike;
    if (alike.length === 1) return standing(first, width);
    const heading = [
      `${count(alike.length, "task")} are `,
      stateOf(first),
      dim(": "),
      alike.map(({ id }) => id).join(", "),
    ];
    return [line(truncate(heading, width)), explanation(first, width)];
  });
}
