import { batch, signal } from "@preact/signals";
import type { Status } from "../../../../shared/status.ts";
import type { Task } from "../../../../shared/task.ts";
import { pagesOf } from "../../../pages.ts";
import { acrossRestarts } from "../../../reconnect.ts";
import { call, connection } from "../link/daemon.ts";
import { openLink, outage } from "../link/dial.ts";
import { batched } from "./pace.ts";

/** The tasks by id, with the queued ones in queue order. Null until the first snapshot. */
export const tasks = signal<ReadonlyMap<number, Task> | null>(null);
export const status = signal<Status | null>(null);
export const now = signal(Date.now());

const TICK_MS = 5000;

/** Done tasks pile up, so at first only the newest are read. */
let doneLimit: number | undefined = 100;

let known = new Map<number, Task>();

const publish = batched(() =>
  batch(() => {
    tasks.value = new Map(known);
    now.value = Date.now();
  }),
);

/** A failure here is a lost connection, after which everything is read again. */
const quietly = (work: () => Promise<void>) => () => work().catch(() => {});

const refreshStatus = quietly(async () => {
  status.value = await call("daemon.status", {});
});

const statusSoon = batched(refreshStatus, 150);

/** Counts the page's own moves, so that a list which was asked for before one cannot take it back. */
let moves = 0;

/** An event does not say where in the queue its task stands. */
const orderSoon = batched(
  quietly(async () => {
    const before = moves;
    const ids = await call("task.ids", { state: ["queued"] });
    if (moves === before) arrange(ids);
    publish();
  }),
  50,
);

function arrange(ids: number[]): void {
  for (const id of ids) {
    const task = known.get(id);
    if (task && known.delete(id)) known.set(id, task);
  }
}

export type Side = "before" | "after";

/** Shows the move at once, so that the next key acts on the new order. A refusal takes it back. */
export async function moveTask(id: number, side: Side, other: number): Promise<void> {
  const pair = side === "before" ? [id, other] : [other, id];
  arrange([...known.keys()].flatMap((each) => (each === other ? pair : each === id ? [] : each)));
  tasks.value = new Map(known);
  moves++;
  await call("task.move", { id, [side]: other }).finally(orderSoon);
}

/** Adds tasks that the snapshot leaves out. One that is known stays, since events keep it up to date. */
export function remember(found: Task[]): void {
  for (const task of found) if (!known.has(task.id)) known.set(task.id, task);
  tasks.value = new Map(known);
}

/** Reads the older done tasks, once the newest are on the screen. */
export async function readAllDone(): Promise<void> {
  if (doneLimit === undefined) return;
  const done: Task[] = [];
  for await (const page of pagesOf(call, { state: ["done"] })) done.push(...page);
  remember(done);
  doneLimit = undefined;
}

/** Keeps `tasks` and `status` up to date for as long as the page is open. */
export async function keepUpToDate(): Promise<void> {
  // Ages move on, and a pause or a bad config sends no event while nothing is queued.
  setInterval(() => {
    if (document.hidden) return;
    now.value = Date.now();
    refreshStatus();
  }, TICK_MS);

  const changes = acrossRestarts(await openLink(), async function* (daemon) {
    const events = daemon.notifications("queue.event");
    const snapshot = await daemon.call("queue.watch", { state: ["queued", "running", "parked"] });
    const [done, state] = await Promise.all([
      daemon.call("task.list", { state: ["done"], limit: doneLimit }),
      daemon.call("daemon.status", {}),
    ]);
    known = new Map([...snapshot.tasks, ...done].map((task) => [task.id, task]));
    batch(() => {
      tasks.value = new Map(known);
      status.value = state;
      outage.value = null;
      connection.value = daemon;
    });
    for await (const [{ task }] of events) yield task;
  });

  for await (const task of changes) {
    if (task.state === "queued" && known.has(task.id)) orderSoon();
    known.set(task.id, task);
    publish();
    statusSoon();
  }
}
