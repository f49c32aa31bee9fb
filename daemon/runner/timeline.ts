import { Refusal } from "../../shared/errors.ts";
import type { Point } from "../../shared/task.ts";
import { titleOf } from "../queue/naming.ts";
import type { Store } from "../store/store.ts";
import type { TurnEnd } from "../store/turns.ts";

type NewPoint = Omit<Point, "at" | "base" | "outcome" | "cause"> & Partial<Point>;

export function addPoint(store: Store, taskId: number, given: NewPoint): void {
  const base = store.tasks.link(taskId)?.base ?? given.commit;
  const point = { at: new Date().toISOString(), base, outcome: null, cause: null, ...given };
  store.points.add(taskId, point);
  store.events.append(taskId, { type: "point", point });
}

/** r1, r2… for rewinds, m1, m2… for merges, and p1, p2… for the person's commits. */
export function nextName(points: Point[], kind: "rewind" | "merge" | "person"): string {
  return `${kind[0]}${points.filter((point) => point.kind === kind).length + 1}`;
}

export function summaryOfTurn({ detail, message }: TurnEnd): string {
  return titleOf(detail ?? message);
}

/** By its name, or by the start of its commit's id. */
export function findPoint(taskId: number, points: Point[], wanted: string | number): Point {
  const text = String(wanted).trim().toLowerCase();
  const found =
    points.find(({ name, kind }) => name === text || (kind === "base" && text === "base")) ??
    points.find(({ commit }) => text.length >= 6 && commit.startsWith(text));
  if (found) return found;
  throw new Refusal("not-found", `Task ${taskId} has no point "${wanted}".`, `xonectl timeline ${taskId}`);
}
