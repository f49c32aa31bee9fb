import type { TaskEvent } from "../shared/events.ts";
import type { Params } from "../shared/methods.ts";
import type { State, Task } from "../shared/task.ts";
import { acrossRestarts, type Link } from "./reconnect.ts";

/** Nothing more happens to a task in such a state until a person acts. */
export const isSettled = (state: State) => state !== "queued" && state !== "running";

/** A task's events, with no gap and no repeat, until its state `ends`. `onOpen` is told how many `tail` left out. */
export async function* followTask(
  link: Link,
  params: Params<"task.watch">,
  onOpen: (task: Task, skipped: number) => void,
  ends: (state: State) => boolean = isSettled,
): AsyncGenerator<TaskEvent> {
  let seen: number | undefined;

  const steps = acrossRestarts(link, async function* (connection) {
    const events = connection.notifications("task.event");
    const { task, after, seq } = await connection.call(
      "task.watch",
      seen === undefined ? params : { id: params.id, after: seen },
    );
    if (seen === undefined) {
      seen = after;
      onOpen(task, after - (params.after ?? 0));
    }
    // The stored events pass through states that the task has since left.
    let state = task.state;
    if (seen >= seq && ends(state)) yield null;
    for await (const [event] of events) {
      seen = event.seq;
      if (event.type === "state" && event.seq > seq) state = event.state;
      yield event;
      if (seen >= seq && ends(state)) yield null;
    }
  });

  for await (const event of steps) {
    if (event === null) return;
    yield event;
  }
}

/**
 * Yields the tasks `ids`, or without them every unfinished task, and then each change to one of those.
 * After a reconnection it yields all of them again.
 */
export function followQueue(link: Link, ids?: number[]): AsyncGenerator<Task[]> {
  const followed = new Set(ids);
  const unfinished: State[] = ["queued", "running", "parked"];

  return acrossRestarts(link, async function* (connection) {
    const events = connection.notifications("queue.event");
    const { tasks } = await connection.call("queue.watch", { ids, state: unfinished });
    const present = new Set(tasks.map(({ id }) => id));
    const absent = [...followed].filter((id) => !present.has(id));
    const finished = await Promise.all(absent.map((id) => connection.call("task.get", { id })));
    for (const id of present) followed.add(id);
    yield [...tasks, ...finished];

    for await (const [{ task }] of events) {
      if (unfinished.includes(task.state)) followed.add(task.id);
      if (followed.has(task.id)) yield [task];
    }
  });
}
