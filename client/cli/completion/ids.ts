import type { Params } from "../../../shared/methods.ts";
import { connectIfRunning } from "../../connection.ts";
import { oneLine } from "../../words.ts";
import { socketFor } from "../daemon.ts";
import type { Candidate } from "./expect.ts";

/** A shell is frozen while it waits. */
const PATIENCE_MS = 1000;
const LIMIT = 100;

/** The tasks that a verb can be used on, where that is not all of them. */
const FILTERS: Record<string, Params<"task.list">> = {
  edit: { state: ["queued", "parked"] },
  move: { state: ["queued"] },
  preflight: { state: ["queued", "parked"] },
  feedback: { landed: false },
  retry: { state: ["parked"] },
  stop: { state: ["queued", "running"] },
  accept: { state: ["parked"] },
  rewind: { state: ["parked", "done"], landed: false },
  restore: { state: ["discarded"] },
  land: { state: ["done"], landed: false },
  undo: { state: ["done"] },
};

/** It starts no daemon, and has no way to report a failure: without an answer there are no ids. */
export async function taskIds(verb: string): Promise<Candidate[]> {
  const daemon = await connectIfRunning(socketFor("read")).catch(() => null);
  const tasks = await daemon?.call("task.list", { ...FILTERS[verb], limit: LIMIT }, PATIENCE_MS).catch(() => []);
  daemon?.close();
  return (tasks ?? [])
    .filter(({ landed }) => verb !== "undo" || landed !== null)
    .map(({ id, state, title, landed }) => ({
      word: String(id),
      description: `${landed ? "landed" : state}: ${oneLine(title)}`,
    }));
}
