import { Refusal } from "../../shared/errors.ts";
import type { Caveat, Reason, State, Waiting } from "../../shared/task.ts";
import type { Link } from "../store/tasks.ts";

/** A state, with the data that is valid in it. */
export type Destination =
  | { state: "queued"; wait?: Waiting }
  | { state: "running" }
  | { state: "parked"; reason: Reason }
  | { state: "done"; caveats: Caveat[] }
  | { state: "discarded" };

const NEXT: Record<State, State[]> = {
  queued: ["running", "parked", "discarded"],
  running: ["done", "parked", "queued", "discarded"],
  // A rewind parks a parked task for a new reason.
  parked: ["queued", "done", "parked", "discarded"],
  done: ["queued", "parked", "discarded"],
  discarded: ["parked"],
};

export function isLegal(from: State, to: State): boolean {
  return NEXT[from].includes(to);
}

const COMMANDS = {
  edit: { from: ["queued", "parked"], participle: "edited" },
  move: { from: ["queued"], participle: "moved" },
  feedback: { from: ["queued", "running", "parked", "done"], participle: "given feedback" },
  retry: { from: ["parked"], participle: "retried" },
  stop: { from: ["queued", "running"], participle: "stopped" },
  accept: { from: ["parked"], participle: "accepted" },
  rewind: { from: ["parked", "done"], participle: "rewound" },
  discard: { from: ["queued", "running", "parked", "done"], participle: "discarded" },
  land: { from: ["done"], participle: "landed" },
  restore: { from: ["discarded"], participle: "restored" },
} satisfies Record<string, { from: State[]; participle: string }>;

export type Command = keyof typeof COMMANDS;

type Standing = Pick<Link, "id" | "state" | "landed" | "landing">;

/** While its target is being moved, nobody knows whether the task has landed. */
export function requireAtRest({ id, landing }: Standing): void {
  if (landing) throw new Refusal("illegal-state", `Task ${id} is being landed or undone.`, `xonectl show ${id}`);
}

/** Refuses a person's command that the task's state does not allow. */
export function requireState(command: Command, task: Standing): void {
  const { id, state, landed } = task;
  requireAtRest(task);
  const { from, participle }: { from: State[]; participle: string } = COMMANDS[command];
  if (landed && command === "land") {
    throw new Refusal("illegal-state", `Task ${id} has already landed.`, `xonectl show ${id}`);
  }
  if (landed && command !== "discard") {
    const next = `Add a new task, or revert this one: xonectl undo ${id}`;
    throw new Refusal("illegal-state", `Task ${id} has landed, so it cannot be ${participle}.`, next);
  }
  if (from.includes(state)) return;
  const states = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(from);
  const message = `Task ${id} is ${state}, and only a ${states} task can be ${participle}.`;
  throw new Refusal("illegal-state", message, wayOut(command, id, state));
}

function wayOut(command: Command, id: number, state: State): string {
  const needsParked = ["edit", "accept", "rewind"].includes(command);
  if (state === "discarded" && command !== "discard" && command !== "stop") return `xonectl restore ${id}`;
  if (state === "done" && (command === "retry" || command === "edit")) return `xonectl feedback ${id} "…"`;
  if ((state === "running" || state === "queued") && command === "land") return `xonectl wait ${id}`;
  if (state === "parked" && command === "move") return `xonectl retry ${id}`;
  if ((state === "running" || state === "queued") && needsParked) return `xonectl stop ${id}`;
  return `xonectl show ${id}`;
}
