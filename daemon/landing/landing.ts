import type { LandResult, Stack } from "../../shared/landing.ts";
import type { Params } from "../../shared/methods.ts";
import type { TaskGroup, TaskRecord } from "../store/tasks.ts";
import {
  canAutoLand,
  isAutoLandEnabled,
  isAutoLandKnownOff,
  reopenFailedLandings,
  type Selection,
  selectTasks,
  stacked,
} from "./choose.ts";
import type { Job, LandingParts } from "./job.ts";
import { landGroup } from "./land.ts";
import { park } from "./leave.ts";
import { finishMoves } from "./move.ts";
import { groupsOf, isCurrent } from "./pile.ts";
import { proposeGroup } from "./pull-request.ts";
import { withSlot } from "./room.ts";
import { Stacks } from "./stacks.ts";
import { undoLanding } from "./undo.ts";

type Say = Job["say"];

/** The one way to a target. Within a repository, landings and undos take turns. */
export class Landing {
  readonly keeper: Stacks;
  readonly #lastInLine = new Map<string, Promise<unknown>>();
  /** The attempt at which each done task was last looked at for an automatic landing. */
  readonly #considered = new Map<number, number>();
  #recovered: Promise<unknown> = Promise.resolve();
  readonly #parts: LandingParts;

  constructor(parts: LandingParts) {
    this.#parts = parts;
    this.keeper = new Stacks(parts);
  }

  start(): void {
    const { store, log } = this.#parts;
    this.#recovered = finishMoves(this.#parts).catch((err) => log.error({ err }, "cannot finish a landing"));
    this.keeper.start();
    store.on("task", (id) => this.#consider(id));
    for (const { group } of stacked(this.#parts)) {
      isAutoLandEnabled(group[0]).then((isEnabled) => {
        if (isEnabled && !this.#parts.runner.closing.aborted) for (const { id } of group) this.#consider(id);
      });
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.keeper.close(), this.#recovered, ...this.#lastInLine.values()]);
  }

  async stacks(projectId?: number, wait = false): Promise<Stack[]> {
    await Promise.all([this.#recovered, this.#parts.runner.landedMonitor.waitUntilIdle()]);
    return this.keeper.read(projectId, wait);
  }

  /** Returns the tasks that `land` would take for `selection`, in its order. */
  async select(selection: Selection): Promise<TaskRecord[]> {
    await Promise.all([this.#recovered, this.#parts.runner.landedMonitor.waitUntilIdle()]);
    return groupsOf(selectTasks(this.#parts, selection)).flat();
  }

  async land(selection: Selection, { pr, noVerify }: Params<"task.land">, say: Say): Promise<LandResult> {
    const tasks = reopenFailedLandings(this.#parts, await this.select(selection));
    const wishes = { named: selection.ids ?? [], noVerify };
    const work = (job: Job, group: TaskGroup) => (pr ? proposeGroup(job, group) : landGroup(job, group, wishes));
    return this.#landAll(tasks, say, work);
  }

  async undo({ id, noCheck }: Params<"task.undo">, say: Say): Promise<string | null> {
    await this.#parts.runner.landedMonitor.verify(this.#parts.queue.get(id));
    const task = this.#parts.queue.get(id);
    // It may have been merged by hand just now.
    if (task.landed === null) await this.stacks(task.projectId);
    return this.#inLine(task, say, (job) => undoLanding(job, id, noCheck));
  }

  /** A predecessor may be in another project, so those that came before theirs get another turn. */
  async #landAll(
    tasks: TaskRecord[],
    say: Say,
    work: (job: Job, group: TaskGroup) => Promise<LandResult>,
  ): Promise<LandResult> {
    const { landed, left }: LandResult = { landed: [], left: [] };
    for (const group of groupsOf(tasks)) {
      const result = await this.#inLine(group[0], say, (job) => work(job, group));
      landed.push(...result.landed);
      left.push(...result.left);
    }
    const early = new Set(left.flatMap(({ id, code }) => (code === "after" ? id : [])));
    if (landed.length === 0 || early.size === 0) return { landed, left };
    const again = await this.#landAll(
      tasks.filter(({ id }) => early.has(id)),
      say,
      work,
    );
    return { landed: [...landed, ...again.landed], left: [...left.filter(({ id }) => !early.has(id)), ...again.left] };
  }

  #inLine<T>(task: TaskRecord, say: Say, work: (job: Job) => Promise<T>): Promise<T> {
    const { root, projectId } = task;
    const { keeper } = this;
    const signal = this.#parts.runner.closing;
    keeper.busy.push(projectId);
    const result = Promise.all([this.#recovered, this.#lastInLine.get(root), keeper.stepAside()])
      .then(() => {
        signal.throwIfAborted();
        return withSlot(this.#parts.queue, task, () => work({ ...this.#parts, signal, say }));
      })
      .finally(() => {
        keeper.busy.splice(keeper.busy.indexOf(projectId), 1);
        keeper.touch(projectId);
      });
    this.#lastInLine.set(
      root,
      result.catch(() => {}),
    );
    return result;
  }

  /** An automatic landing takes over the slot of the task that has just ended, so the next starts from the new tip. */
  #consider(id: number): void {
    const { store, queue, log } = this.#parts;
    const link = store.tasks.link(id);
    if (!link || link.landed !== null) return void this.#considered.delete(id);
    if (link.state !== "done" || this.#considered.get(id) === link.attempt) return;
    this.#considered.set(id, link.attempt);
    const task = queue.get(id);
    if (!canAutoLand(task) || isAutoLandKnownOff(task)) return;
    const land = (job: Job) => this.#landByItself(job, task);
    withSlot(queue, task, async () => (await isAutoLandEnabled(task)) && this.#inLine(task, () => {}, land)).catch(
      (err) => this.#parts.runner.closing.aborted || log.error({ task: id, err }, "cannot land"),
    );
  }

  /** Nobody reads the result, so a task that needs the person is parked. */
  async #landByItself(job: Job, task: TaskRecord): Promise<void> {
    const others = stacked(job, task.projectId).flatMap(({ group }) => group);
    const tasks = [...others, ...(isCurrent(job, task) ? [task] : [])];
    for (const group of groupsOf(tasks.filter(canAutoLand))) {
      if (!(await isAutoLandEnabled(group[0]))) continue;
      const { left } = await landGroup(job, group, { named: [] });
      job.signal.throwIfAborted();
      for (const entry of left.filter(({ code }) => code === "checkout" || code === "fault")) {
        const own = group.find(({ id }) => id === entry.id);
        if (own) park(job, own, entry);
      }
    }
  }
}
