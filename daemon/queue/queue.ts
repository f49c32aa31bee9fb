import { join } from "node:path";
import { Refusal } from "../../shared/errors.ts";
import type { Paths } from "../../shared/paths.ts";
import type { Hold, State, Task } from "../../shared/task.ts";
import type { LiveConfig } from "../config/reload.ts";
import { proveSandbox, type SandboxFault } from "../process/sandbox/proof.ts";
import type { Store } from "../store/store.ts";
import type { NewTask, TaskFields, TaskRecord } from "../store/tasks.ts";
import { dayOf } from "./budget.ts";
import { chainWaits, isBehind, isStranded } from "./chains.ts";
import { holdOn, holdOnTask, type Weather } from "./holds.ts";
import { branchOf } from "./naming.ts";
import { type Conditions, ownWait, waitForReview, waitForTime, whyWaiting } from "./scheduler.ts";
import { closedUntil } from "./time.ts";
import { type Command, type Destination, isLegal, requireAtRest, requireState } from "./transitions.ts";
import { publicTask } from "./view.ts";

/** What a person's go-ahead gives back to a task. */
export const FRESH_ALLOWANCE: TaskFields = { resumes: 0, merges: 0, workedMs: 0, spent: null };

/** Applies the queue's rules to the store. Every change of a task's state goes through here. */
export class Queue {
  /** See `Conditions.slots`. An automatic landing holds one under the negative id of its task. */
  readonly slots = new Map<number, number>();
  readonly unwritable = new Map<number, string>();
  /** While it has any, no task starts. In memory only, so that none outlives the daemon. */
  readonly standstills = new Set<object>();
  sandboxFault: SandboxFault | null = null;
  diskFault: string | null = null;
  #sandboxProved = false;
  readonly #store: Store;
  readonly #config: LiveConfig;
  readonly #paths: Paths;

  constructor(store: Store, config: LiveConfig, paths: Paths) {
    this.#store = store;
    this.#config = config;
    this.#paths = paths;
  }

  /** Refuses an unknown id, and a task whose state does not allow `command`. */
  get(id: number, command?: Command): TaskRecord {
    const task = this.#store.tasks.find(id);
    if (!task) throw new Refusal("not-found", `There is no task ${id}.`, "xonectl ls --all");
    if (command) requireState(command, task);
    return task;
  }

  /** Pass `conditions` when adding many. */
  add(task: NewTask, conditions?: Conditions): Task {
    return this.#store.write(() => {
      const id = this.#store.tasks.insert(task);
      this.#store.tasks.update(id, { branch: branchOf(id, task.title) });
      return this.#announce(id, conditions);
    });
  }

  /** One guarded write. It fails unless the task still has the state and the attempt that `task` shows. */
  transition(task: Pick<TaskRecord, "id" | "state" | "attempt">, to: Destination, fields: TaskFields = {}): Task {
    const { id, state, attempt } = task;
    const cleared: TaskFields = { wait: null, reason: null, caveats: [], stage: null, stopping: 0 };
    const change = { ...cleared, ...to, ...fields, changedAt: new Date().toISOString() };
    return this.#store.write(() => {
      // A command may have read the task before a landing took it.
      const now = state === "done" ? this.#store.tasks.link(id) : undefined;
      if (now) requireAtRest(now);
      const staysLanded = now?.landed && to.state !== "discarded";
      if (staysLanded || !isLegal(state, to.state) || !this.#store.tasks.update(id, change, { state, attempt })) {
        throw new Refusal("illegal-state", `Task ${id} cannot go from ${state} to ${to.state}.`, `xonectl show ${id}`);
      }
      this.unwritable.delete(id);
      const after = this.#announce(id);
      this.#pullSuccessors(id, state);
      return after;
    });
  }

  /** Records that a done task's work is on its target. Its successors now start from there. */
  markLanded(
    id: number,
    landing: Pick<TaskRecord, "landed" | "brought"> & Pick<TaskFields, "caveats">,
    text: string,
  ): void {
    const store = this.#store;
    store.write(() => {
      store.tasks.update(id, { ...landing, landing: null, landedAt: new Date().toISOString() });
      store.events.append(id, { type: "notice", text });
      for (const successor of store.tasks.successors(id)) store.touch("task", successor.id);
    });
  }

  /** Records that the target of `task` no longer has its work. Its successors start from its head again. */
  markNotLanded({ id, head, state }: TaskRecord, text: string): void {
    const store = this.#store;
    store.write(() => {
      store.tasks.update(id, { landed: null, landedAt: null, brought: null, removedHead: head });
      store.events.append(id, { type: "notice", text });
      this.#pullSuccessors(id, state);
    });
    this.conditionsChanged();
  }

  conditions(): Conditions {
    const { projects, tasks } = this.#store;
    const weather = this.weather();
    const { concurrency, hours, max_unreviewed: cap } = weather.config;
    const opening = hours && closedUntil(hours, weather.now);
    const conditions: Conditions = {
      paused: projects.isQueuePaused(),
      standstill: this.standstills.size > 0,
      concurrency,
      projects: new Map(projects.all().map((project) => [project.id, project])),
      slots: this.slots,
      unwritable: this.unwritable,
      agentWait(task) {
        const hold = holdOnTask(task, weather);
        return hold && { code: hold.code, message: hold.message, until: hold.until, needsPerson: hold.needsPerson };
      },
      chainWait: chainWaits(
        (id) => tasks.link(id),
        (task) => ownWait(task, conditions),
      ),
      now: weather.now.toISOString(),
      offHours: opening ? waitForTime(opening.toISOString(), "It waits for the working hours.") : null,
      reviewWait: cap ? waitForReview(cap, tasks.countUnlanded(), this.slots.size) : null,
    };
    return conditions;
  }

  weather(): Weather {
    const [store, config] = [this.#store, this.#config];
    const now = new Date();
    const sandbox = config.current.sandbox ? this.sandboxFault : null;
    return {
      config: config.current,
      sandbox,
      disk: this.diskFault,
      holds: store.holds.all(),
      today: store.days.read(dayOf(now)),
      now,
    };
  }

  /** Each cause once, with the number of queued tasks that it holds. */
  holds(): Hold[] {
    const weather = this.weather();
    const found = [...weather.config.agents.keys()].flatMap((agent) => holdOn(agent, weather) ?? []);
    if (found.length === 0) return [];
    const held = this.#store.tasks.queuedByAgent().map((group) => ({ ...group, hold: holdOnTask(group, weather) }));
    return [...new Map(found.map((hold) => [hold.message, hold])).values()].map((hold) => {
      const own = held.filter((group) => group.hold?.message === hold.message);
      return { ...hold, tasks: own.reduce((sum, { count }) => sum + count, 0) };
    });
  }

  /** Proves the sandbox, unless it is off or already proved. While it is broken, no task starts. */
  async checkSandbox(): Promise<SandboxFault | null> {
    if (!this.#config.current.sandbox || this.#sandboxProved) return null;
    const before = this.sandboxFault;
    this.sandboxFault = await proveSandbox(this.#config.current, this.#paths);
    this.#sandboxProved = this.sandboxFault === null;
    if (this.sandboxFault?.message !== before?.message) this.conditionsChanged();
    return this.sandboxFault;
  }

  /** Tells watchers that the queued tasks may now wait for something else, and lets the runner look again. */
  conditionsChanged(): void {
    this.#store.emit("conditions");
  }

  folderOf({ folderName }: Pick<TaskRecord, "folderName">): string {
    return join(this.#paths.tasks, folderName);
  }

  /** The task as clients see it. Pass `conditions` when describing many. */
  describe(task: TaskRecord, conditions?: Conditions): Task {
    const waiting = task.state === "queued" ? whyWaiting(task, conditions ?? this.conditions()) : null;
    return publicTask(task, { waiting, folder: this.folderOf(task), config: this.#config.current });
  }

  describeAll(tasks: TaskRecord[]): Task[] {
    const conditions = this.conditions();
    return tasks.map((task) => this.describe(task, conditions));
  }

  /** A successor that is not done meets the change when it next runs or ends. */
  #pullSuccessors(id: number, from: State): void {
    const { tasks } = this.#store;
    const successors = tasks.successors(id);
    const predecessor = successors.length > 0 ? tasks.link(id) : undefined;
    if (!predecessor) return;
    for (const task of successors) {
      this.#store.touch("task", task.id);
      const behind = isBehind(task, predecessor);
      if (behind) tasks.update(task.id, { behind: task.behind + 1 });
      if (task.state === "done" && (behind || isStranded(task, predecessor)))
        this.transition(task, { state: "queued" });
    }
    // Whether the whole chain waits for the person may have changed.
    const wasOrIsStuck = [from, predecessor.state].some((state) => state === "parked" || state === "discarded");
    if (wasOrIsStuck || predecessor.wait) this.conditionsChanged();
  }

  #announce(id: number, conditions?: Conditions): Task {
    const task = this.describe(this.get(id), conditions);
    const { state, reason, waiting, caveats } = task;
    this.#store.events.append(id, { type: "state", state, reason, waiting, caveats });
    this.#store.history.add(task);
    return task;
  }
}
