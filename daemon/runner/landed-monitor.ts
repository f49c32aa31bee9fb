import type { FSWatcher } from "node:fs";
import type { Logger } from "pino";
import { keep } from "../git/branch.ts";
import { findMergedCommit } from "../git/merged.ts";
import { isAncestor, type Repository, readRefMap, watchBranch } from "../git/repository.ts";
import { git, splitLines } from "../git/run.ts";
import { openRepository } from "../project/project.ts";
import type { Queue } from "../queue/queue.ts";
import type { Store } from "../store/store.ts";
import type { TaskRecord } from "../store/tasks.ts";

type Target = Pick<TaskRecord, "root" | "target">;

interface TargetState {
  watcher: FSWatcher | null;
  /** The tip at which every landed commit was last found on the branch. */
  verifiedTip: string | null;
  /** Tasks that have changed since then. */
  changedTasks: { id: number; landed: string }[];
  lastVerification: Promise<void>;
  isQueued: boolean;
}

/** Keeps `landed` true when the user resets, rebases or amends a target that tasks have landed on. */
export class LandedMonitor {
  readonly #states = new Map<string, TargetState>();
  #isClosed = false;
  readonly #services: { store: Store; queue: Queue; log: Logger };

  constructor(services: { store: Store; queue: Queue; log: Logger }) {
    this.#services = services;
  }

  start(): void {
    const { store } = this.#services;
    store.on("task", (id) => {
      const task = store.tasks.link(id);
      if (!task?.landed) return;
      this.#states.get(getTargetKey(task))?.changedTasks.push({ id, landed: task.landed });
      this.verify(task);
    });
    for (const target of store.tasks.listLandedTargets()) this.verify(target);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.waitUntilIdle();
    for (const { watcher } of this.#states.values()) watcher?.close();
  }

  /** Resolves once every move of a target that has been noticed is reflected in the store. */
  async waitUntilIdle(): Promise<void> {
    await Promise.all(this.#states.values().map(({ lastVerification }) => lastVerification));
  }

  /** Compares the tasks that have landed on `target` with its branch as it is now. Never rejects. */
  verify(target: Target): Promise<void> {
    const initialState = {
      watcher: null,
      verifiedTip: null,
      changedTasks: [],
      lastVerification: Promise.resolve(),
      isQueued: false,
    };
    const state = this.#states.getOrInsert(getTargetKey(target), initialState);
    if (state.isQueued || this.#isClosed) return state.lastVerification;
    state.isQueued = true;
    state.lastVerification = state.lastVerification
      .then(() => {
        state.isQueued = false;
        return this.#verify(target, state);
      })
      .catch((err) => this.#services.log.debug({ err }, "cannot verify the landed tasks"));
    return state.lastVerification;
  }

  async #verify(target: Target, state: TargetState): Promise<void> {
    const { store } = this.#services;
    const [newest] = store.tasks.listLanded(target, 1);
    if (!newest) return;
    const repository = await openRepository(this.#services.queue.get(newest.id));
    state.watcher?.close();
    state.watcher = watchBranch(repository, target.target, () => this.verify(target));

    const changedTasks = state.changedTasks.splice(0);
    const ref = `refs/heads/${target.target}`;
    const tip = (await readRefMap(repository, [ref])).get(ref);
    // A target that was deleted has usually been merged into another branch.
    if (!tip) return;
    const { verifiedTip } = state;
    const hasOnlyAdvanced =
      verifiedTip !== null && (verifiedTip === tip || (await isAncestor(repository, verifiedTip, tip)));
    const tasks = (hasOnlyAdvanced ? changedTasks : store.tasks.listLanded(target)).filter(
      ({ landed }) => landed !== tip,
    );
    if (tasks.length > 0) {
      const stdin = `${[...new Set(tasks.map(({ landed }) => landed))].join("\n")}\n^${tip}\n`;
      const removed = new Set(
        splitLines(await git(repository, ["rev-list", "--ignore-missing", "--stdin"], { stdin })),
      );
      for (const { id } of tasks.filter(({ landed }) => removed.has(landed))) await this.#update(repository, id, tip);
    }
    state.verifiedTip = tip;
  }

  /** Finds the commit that now holds the work of task `id`, whose landed commit `tip` lacks, or marks it not landed. */
  async #update(repository: Repository, id: number, tip: string): Promise<void> {
    const { store, queue } = this.#services;
    const task = store.tasks.find(id);
    if (!task?.landed || !task.brought) return;
    const rewritten =
      (await findByTrailer(repository, task, tip)) ??
      (await findMergedCommit(repository, { ...task.brought, undone: task.undone }, tip));
    if (rewritten) await keep(repository, task.branch, `landing-${rewritten.slice(0, 12)}`, rewritten);
    // A landing may have moved the target, or an undo may have begun, while git was queried.
    const isStale = await isAncestor(repository, task.landed, `refs/heads/${task.target}`);
    const current = store.tasks.link(id);
    if (isStale || current?.landed !== task.landed || current.landing) return;
    if (rewritten) store.write(() => store.tasks.update(id, { landed: rewritten }));
    else
      queue.markNotLanded(
        task,
        `Commit ${task.landed.slice(0, 7)} is no longer on ${task.target}, so the task is not landed.`,
      );
  }
}

const getTargetKey = ({ root, target }: Target): string => `${target} ${root}`;

/** Returns the rebased, amended or squashed commit of `task`, which still has its trailer. */
async function findByTrailer(repository: Repository, { id, landed }: TaskRecord, tip: string): Promise<string | null> {
  const args = ["rev-list", "--max-count=1", "--basic-regexp", `--grep=^ *Xone-Task: ${id}$`, tip, `^${landed}`, "--"];
  return (await git(repository, args)) || null;
}
