import { messageOf } from "../../shared/errors.ts";
import { nextTask } from "../queue/scheduler.ts";
import type { TaskRecord } from "../store/tasks.ts";
import { Pool } from "../workspace/pool.ts";
import { Alarm } from "./alarm.ts";
import { finishStranded, recoverAttempt, runAttempt } from "./attempt.ts";
import { conduct, type Plan } from "./conduct.ts";
import { DiskGuard } from "./disk.ts";
import { HoldKeeper } from "./holds.ts";
import { LandedMonitor } from "./landed-monitor.ts";
import type { Parts } from "./parts.ts";
import { Interruption } from "./ports.ts";
import { BranchProbe } from "./probe.ts";

/** Starts what the scheduler chooses, and knows which attempts are under way. */
export class Runner {
  readonly holds: HoldKeeper;
  readonly disk: DiskGuard;
  readonly pool: Pool;
  readonly landedMonitor: LandedMonitor;
  readonly #closer = new AbortController();
  /** Aborts when the daemon begins to shut down. */
  readonly closing = this.#closer.signal;
  readonly #active = new Map<number, { controller: AbortController; ended: Promise<void> }>();
  readonly #servedAt = new Map<number, number>();
  readonly #probe: BranchProbe;
  readonly #alarm: Alarm;
  #dispatches = 0;
  #awake = false;
  #open = false;
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
    const { store, paths, log } = parts;
    this.pool = new Pool(paths.workspaces, (name) => store.turns.findUnsavedTaskId(name) !== undefined);
    this.landedMonitor = new LandedMonitor(parts);
    this.holds = new HoldKeeper(parts);
    this.disk = new DiskGuard(parts, () => this.#takeUpStale(finishStranded));
    this.#probe = new BranchProbe(store, log);
    this.#alarm = new Alarm(parts);
    store.on("task", () => this.#wake()).on("conditions", () => this.#wake());
    store.on("dropped", (error) => this.disk.explains(error) || log.error({ err: error }, "cannot store events"));
  }

  /** Resolves once every task that an earlier daemon left is recovered. Each holds its slot until then. */
  async recover(): Promise<void> {
    await Promise.all(this.#takeUpStale(recoverAttempt).map((id) => this.ended(id)));
  }

  start(): void {
    this.#open = true;
    this.#probe.arm();
    this.landedMonitor.start();
    this.#wake();
  }

  /** The person says that whatever held the queue is mended. */
  releaseAll(): void {
    this.holds.releaseAll();
    this.#parts.queue.unwritable.clear();
    this.disk.release();
  }

  /** Resolves once the task has no attempt under way: its processes are gone and its work is committed. */
  async ended(id: number): Promise<void> {
    await this.#active.get(id)?.ended;
  }

  stop(id: number): void {
    this.#active.get(id)?.controller.abort(new Interruption("stop", "It was stopped by hand"));
  }

  async shutDown(): Promise<void> {
    this.#closer.abort(new Interruption("shutdown", "The daemon shut down"));
    this.#open = false;
    this.#probe.close();
    this.#alarm.close();
    this.disk.close();
    const attempts = [...this.#active.values()];
    for (const { controller } of attempts) controller.abort(this.closing.reason);
    await Promise.all([...attempts.map(({ ended }) => ended), this.holds.close(), this.landedMonitor.close()]);
  }

  #takeUpStale(plan: Plan): number[] {
    const { store, queue } = this.#parts;
    const stale = store.tasks.stale().filter((id) => !this.#active.has(id) && !queue.unwritable.has(id));
    for (const id of stale) this.#run(queue.get(id), plan);
    return stale;
  }

  #wake(): void {
    if (this.#awake) return;
    this.#awake = true;
    setImmediate(() => {
      this.#awake = false;
      while (this.#open && this.#dispatchOne());
      if (!this.#open) return;
      this.holds.look();
      this.#alarm.look();
    });
  }

  #dispatchOne(): boolean {
    const { store, queue } = this.#parts;
    const queues = store.projects.withQueuedTasks().map(({ id }) => {
      return { projectId: id, servedAt: this.#servedAt.get(id) ?? 0, tasks: store.tasks.candidates(id) };
    });
    const next = queues.length > 0 ? nextTask(queues, queue.conditions()) : null;
    if (!next || this.disk.check()) return false;
    try {
      const task = queue.get(next.id);
      queue.transition(task, { state: "running" }, { attempt: task.attempt + 1, stage: "workspace" });
      this.#servedAt.set(task.projectId, ++this.#dispatches);
      this.#run(queue.get(task.id), runAttempt);
    } catch (error) {
      this.#setAside(next.id, error);
    }
    return true;
  }

  #run(task: TaskRecord, plan: Plan): void {
    const { queue } = this.#parts;
    const controller = new AbortController();
    queue.slots.set(task.id, task.projectId);
    const ended = conduct(
      { ...this.#parts, pool: this.pool, holds: this.holds, disk: this.disk, landedMonitor: this.landedMonitor },
      task,
      plan,
      controller,
    )
      .then((after) => void (after.waiting && this.#probe.arm()))
      .catch((error) => this.#setAside(task.id, error))
      .finally(() => {
        queue.slots.delete(task.id);
        this.#active.delete(task.id);
        this.#wake();
      });
    this.#active.set(task.id, { controller, ended });
  }

  /** Trying again at once would fail again at once. `resume` or a restart does try. */
  #setAside(id: number, error: unknown): void {
    if (this.disk.explains(error)) return;
    this.#parts.queue.unwritable.set(id, messageOf(error));
    this.#parts.log.error({ task: id, err: error }, "cannot write the task's state");
    this.#parts.queue.conditionsChanged();
  }
}
