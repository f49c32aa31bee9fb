import type { Waiting } from "../../shared/task.ts";
import type { Link } from "../store/tasks.ts";

/** Whether the tasks that come after this one may start. */
export const frees = ({ state, landed }: Link) => state === "done" || landed !== null;

/** A task starts from its predecessor's work if both are for one branch. Otherwise the predecessor only goes first. */
export const buildsOn = (task: Pick<Link, "root" | "target">, predecessor: Link) =>
  predecessor.root === task.root && predecessor.target === task.target;

/** The commit that a task starts from; null for the tip of its target. */
export function startOf(task: Link, predecessor: Link | undefined): string | null {
  return predecessor && predecessor.landed === null && buildsOn(task, predecessor) ? predecessor.head : null;
}

/** Whether `predecessor` is done at a commit that `task` has not been built on. */
export function isBehind(task: Link, predecessor: Link): boolean {
  const hasBegun = task.base !== null || task.state === "running";
  const start = predecessor.state === "done" ? startOf(task, predecessor) : null;
  return hasBegun && task.landed === null && start !== null && start !== task.base;
}

/** Done work that rests on discarded work waits for the person's decision. */
export const isStranded = (task: Link, predecessor: Link | undefined) =>
  task.landed === null && predecessor?.state === "discarded" && predecessor.landed === null;

/**
 * Tells why a task waits for its predecessor; null if it does not. It reads each link once, however many tasks it is
 * asked about. `ownWait` is why a queued task waits, its predecessor aside.
 */
export function chainWaits(find: (id: number) => Link | undefined, ownWait: (task: Link) => Waiting | null) {
  const obstacles = new Map<number, Link | null>();

  /** The nearest task, from `first` back, that will not go on without the person. */
  function obstacleFrom(first: Link): Link | null {
    const walked: number[] = [];
    let found: Link | null = null;
    for (let link: Link | undefined = first; link && !frees(link) && link.state !== "running";) {
      const known = obstacles.get(link.id);
      const isStuck = known === undefined && (link.state !== "queued" || ownWait(link)?.needsPerson);
      if (known !== undefined || isStuck) {
        found = known === undefined ? link : known;
        break;
      }
      walked.push(link.id);
      link = link.after === null ? undefined : find(link.after);
    }
    for (const id of walked) obstacles.set(id, found);
    return found;
  }

  return ({ id, after }: Pick<Link, "id" | "after">): Waiting | null => {
    const predecessor = after === null ? undefined : find(after);
    if (!predecessor || frees(predecessor)) return null;
    const obstacle = obstacleFrom(predecessor);
    return { code: "after", message: describe(id, predecessor, obstacle), until: null, needsPerson: obstacle !== null };
  };
}

function describe(id: number, predecessor: Link, obstacle: Link | null): string {
  if (!obstacle) return `It starts when task ${predecessor.id} is done.`;
  if (predecessor.state === "discarded") {
    const ways = `Restore that, discard this too, or go on without it: xonectl edit ${id} --no-after`;
    return `It comes after task ${predecessor.id}, which is discarded. ${ways}`;
  }
  const how = obstacle.state === "queued" ? "waits for you" : `is ${obstacle.state}`;
  return `It comes after task ${obstacle.id}, which ${how}. See: xonectl show ${obstacle.id}`;
}
