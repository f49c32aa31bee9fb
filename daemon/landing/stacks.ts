import { EventEmitter } from "node:events";
import type { Stack } from "../../shared/landing.ts";
import { hasRoom } from "../queue/scheduler.ts";
import { withBench } from "../runner/lend.ts";
import { stacked } from "./choose.ts";
import { Examiner } from "./examiner.ts";
import type { LandingParts } from "./job.ts";
import { nameOf, type Pile } from "./pile.ts";
import { planOf } from "./plan.ts";
import { Shelf } from "./shelf.ts";

/** Changes are gathered for this long, so that a run of quick tasks is not stacked after each. */
const GATHER_MS = 2000;

/** Keeps each target's stack up to date, in capacity that no task wants. It gives way to a task at once. */
export class Stacks extends EventEmitter<{ change: [Stack[]] }> {
  /** Projects that a landing is at work in. */
  readonly busy: number[] = [];
  readonly #shelves = new Map<string, Shelf>();
  readonly #stale = new Set<number>();
  #refreshed: Promise<unknown> = Promise.resolve();
  #run: { shelf: Shelf; pile: Pile; controller: AbortController; ended: Promise<void> } | null = null;
  #timer: NodeJS.Timeout | undefined;
  #askers = 0;
  #told = "[]";
  #closed = false;
  readonly #parts: LandingParts;

  constructor(parts: LandingParts) {
    super();
    this.#parts = parts;
    this.setMaxListeners(0);
  }

  start(): void {
    const { store } = this.#parts;
    store.on("conditions", () => this.touch());
    store.on("task", (id) => {
      const task = store.tasks.link(id);
      const isStacked = task && this.#shelves.get(nameOf(task))?.stack.entries.some((entry) => entry.id === id);
      this.touch(isStacked || task?.state === "done" ? task?.projectId : undefined);
    });
    for (const { id } of store.projects.all()) this.touch(id);
  }

  /** Something happened that may give or take room, or that may void this project's stacks. */
  touch(projectId?: number): void {
    if (projectId !== undefined) this.#stale.add(projectId);
    // A task's slot is taken just after its transition.
    if (this.#run) setImmediate(() => this.#giveWay());
    const hasWork = this.#stale.size > 0 || this.#waiting().length > 0;
    if (this.#closed || this.#timer || !hasWork) return;
    this.#timer = setTimeout(async () => {
      this.#timer = undefined;
      const stale = [...this.#stale];
      this.#stale.clear();
      for (const id of stale)
        await this.refresh(id).catch((err) => this.#parts.log.error({ err }, "cannot read a stack"));
      this.#next();
    }, GATHER_MS);
  }

  /** The stacks as git and the store now have them. With `wait`, after all the checking that there is room for. */
  async read(projectId?: number, wait = false): Promise<Stack[]> {
    await this.refresh(projectId);
    if (wait) {
      const isAsked = (shelf: Shelf) => projectId === undefined || shelf.projectId === projectId;
      for (const shelf of this.#shelves.values()) {
        if (isAsked(shelf) && shelf.pile && shelf.stack.fault) shelf.stack = { ...shelf.stack, state: "waiting" };
      }
      this.#askers++;
      for (this.#next(); this.#run && this.#all(projectId).some(({ state }) => state !== "settled");)
        await this.#run.ended;
      this.#askers--;
    }
    this.#next();
    return this.#all(projectId);
  }

  /** Brings the stacks up to date with git and the store, which notices work that was merged by hand. Runs no check. */
  refresh(projectId?: number): Promise<void> {
    const refreshed = this.#refreshed.then(() => this.#refresh(projectId));
    this.#refreshed = refreshed.catch(() => {});
    return refreshed;
  }

  /** Resolves once no check of the stack runs in a project that is busy. */
  async stepAside(): Promise<void> {
    this.#giveWay();
    if (this.#run?.controller.signal.aborted) await this.#run.ended;
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    await Promise.all([this.stepAside(), this.#refreshed]);
    for (const shelf of this.#shelves.values()) shelf.close();
  }

  async #refresh(projectId?: number): Promise<void> {
    if (this.#closed) return;
    const groups = new Map(stacked(this.#parts, projectId).map((each) => [nameOf(each.group[0]), each]));
    for (const [name, { group, more }] of groups) {
      const shelf = this.#shelves.get(name) ?? new Shelf(this.#parts, group, () => this.touch(group[0].projectId));
      await shelf.refresh(group);
      shelf.stack = { ...shelf.stack, more };
      this.#shelves.set(name, shelf);
    }
    for (const [name, shelf] of this.#shelves) {
      const isGone = !groups.has(name) && (projectId === undefined || shelf.projectId === projectId);
      if (!isGone && shelf.stack.entries.length + shelf.stack.more > 0) continue;
      shelf.pile = null;
      shelf.close();
      this.#shelves.delete(name);
    }
    this.#giveWay();
    this.#tell();
  }

  #all(projectId?: number): Stack[] {
    return [...this.#shelves.values()].flatMap((shelf) =>
      (projectId ?? shelf.projectId) === shelf.projectId ? shelf.stack : [],
    );
  }

  #waiting(): Shelf[] {
    return [...this.#shelves.values()].filter(({ stack }) => stack.state === "waiting");
  }

  #hasRoom({ projectId }: Shelf): boolean {
    const { queue } = this.#parts;
    if (this.#closed || this.busy.includes(projectId)) return false;
    const [conditions, { disk, sandbox }] = [queue.conditions(), queue.weather()];
    const isPaused = conditions.paused || conditions.standstill || conditions.projects.get(projectId)?.paused;
    return !disk && !sandbox && (!isPaused || this.#askers > 0) && hasRoom(projectId, conditions);
  }

  #giveWay(): void {
    const run = this.#run;
    if (run && (run.shelf.pile !== run.pile || !this.#hasRoom(run.shelf))) run.controller.abort();
  }

  #next(): void {
    const shelf = this.#run ? undefined : this.#waiting().find((shelf) => this.#hasRoom(shelf));
    if (shelf?.pile) {
      const controller = new AbortController();
      shelf.stack = { ...shelf.stack, state: "checking", fault: null };
      const ended = this.#check(shelf, shelf.pile, controller.signal).then(() => {
        this.#run = null;
        this.#next();
      });
      this.#run = { shelf, pile: shelf.pile, controller, ended };
    }
    this.#tell();
  }

  async #check(shelf: Shelf, pile: Pile, signal: AbortSignal): Promise<void> {
    const job = { ...this.#parts, signal, say: () => {} };
    try {
      const plan = await withBench(job, pile, (bench) =>
        planOf(pile, shelf.drafter(pile), new Examiner(job, bench, pile), signal),
      );
      if (shelf.pile === pile) shelf.settle(pile, plan);
    } catch (error) {
      if (shelf.pile !== pile) return;
      if (signal.aborted) shelf.stack = { ...shelf.stack, state: "waiting" };
      else shelf.fail(pile, error);
    }
  }

  #tell(): void {
    const text = this.listenerCount("change") > 0 ? JSON.stringify(this.#all()) : "";
    if (text !== this.#told) this.emit("change", this.#all());
    this.#told = text;
  }
}
