import { Refusal } from "../../../shared/errors.ts";
import type { Task } from "../../../shared/task.ts";
import type { Connection } from "../../connection.ts";
import { followQueue, isSettled } from "../../follow.ts";
import { clockTime, duration, STAGES } from "../../words.ts";
import { LOST, watchLink } from "../daemon.ts";
import { each, parseId } from "../input/options.ts";
import { stderr, stdout } from "../terminal/screen.ts";
import { statusLine } from "../terminal/status-line.ts";
import { dim, joined, line, type Text } from "../terminal/text.ts";
import { answer, type Output, verb } from "../verb.ts";
import { dotted, warning } from "../views/phrases.ts";
import { standing, standingOfQueued } from "../views/standing.ts";

const NEEDS_A_PERSON = 4;

export const wait = verb("wait", {
  summary: "Wait until tasks end",
  details:
    "It exits with 0 if all are done, and with 4 if one is parked or discarded, or all that is left waits for you.",
  examples: ["xonectl wait 7 && xonectl diff 7", "xonectl wait 7 8 9", "xonectl wait --all"],
})
  .argument("[id...]", "The tasks' ids", each(parseId))
  .option("-a, --all", "Every unfinished task, also those added meanwhile")
  .action(async (ids: number[], { json, all = false }: Output & { all?: boolean }) => {
    if (all === ids.length > 0) throw new Refusal("usage", "Give either task ids or --all.", "xonectl wait --all");

    const tasks = await waitFor(all ? undefined : ids, (task) => {
      if (!json) stdout.write(standing(task, stdout.width));
    });
    if (tasks.some(({ state }) => state !== "done")) process.exitCode = NEEDS_A_PERSON;
    answer({ json }, tasks, (_, width) => [
      tasks.length === 0 && line("Nothing is queued, running or parked."),
      standingOfQueued(
        tasks.filter(({ state }) => state === "queued"),
        width,
      ),
    ]);
  });

/** Resolves with the tasks, by id, once none of them can move without a person. */
async function waitFor(ids: number[] | undefined, onSettled: (task: Task) => void): Promise<Task[]> {
  const tasks = new Map<number, Task>();
  const moving = new Map<number, Task>();
  const link = await watchLink(() => {
    status.clear();
    stderr.write(warning(LOST, stderr.width));
  });
  const started = performance.now();
  const status = statusLine(() => progress([...moving.values()], performance.now() - started));
  /** Follows until nothing moves. True if that was so in the first snapshot. */
  const follow = async (connection: Connection) => {
    let looks = 0;
    for await (const changed of followQueue({ ...link, connection }, ids)) {
      for (const task of changed) {
        if (isSettled(task.state) && tasks.get(task.id)?.state !== task.state) {
          status.clear();
          onSettled(task);
        }
        tasks.set(task.id, task);
        if (isSettled(task.state) || task.waiting?.needsPerson) moving.delete(task.id);
        else moving.set(task.id, task);
      }
      looks++;
      if (moving.size === 0) break;
    }
    return looks === 1;
  };
  try {
    // The write that ends a task may queue its done successors again, and their events come later. A snapshot has both.
    let connection: Connection | null = link.connection;
    while (connection && !(await follow(connection))) connection = await link.reopen();
  } finally {
    status.stop();
  }
  return [...tasks.values()].sort((a, b) => a.id - b.id);
}

function progress(tasks: Task[], elapsedMs: number): Text {
  const running = tasks.filter(({ state }) => state === "running");
  const queued = tasks.length - running.length;
  const stages = running.map(({ id, stage }) => `task ${id} ${stage ? STAGES[stage] : "running"}`);
  const waiting = tasks[0]?.waiting;
  return dotted(
    dim(duration(elapsedMs).replace(/\.\d/, "")),
    queued > 0 && [
      `${queued} queued`,
      running.length === 0 && waiting?.until ? ` until ${clockTime(waiting.until)}` : null,
    ],
    running.length > 0 ? joined(stages, ", ") : (waiting?.message.split("\n")[0] ?? null),
  );
}
