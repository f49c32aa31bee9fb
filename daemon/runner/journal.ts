import type { EventBody } from "../../shared/events.ts";
import type { Changes, Evidence } from "../../shared/evidence.ts";
import type { Point, Stage } from "../../shared/task.ts";
import type { Thread } from "../agents/agent.ts";
import type { RunCache } from "../gate/checks.ts";
import { NO_CHANGES } from "../git/diff.ts";
import type { Queue } from "../queue/queue.ts";
import type { Message } from "../store/messages.ts";
import type { Store } from "../store/store.ts";
import type { TaskFields, TaskRecord } from "../store/tasks.ts";
import type { TurnEnd } from "../store/turns.ts";
import { parked } from "./endings.ts";
import type { Journal, Merged, SavedTurn, TurnStart } from "./ports.ts";
import { redact, redactAll } from "./redact.ts";
import { runCacheOf } from "./runs.ts";
import { addPoint, nextName, summaryOfTurn } from "./timeline.ts";
import { Transcript } from "./transcript.ts";

/**
 * An attempt's way to the store. Its writes are fenced by the attempt's number but not by the state, because the work
 * of a task that is discarded meanwhile must still be saved.
 */
export class StoredJournal implements Journal {
  readonly #transcript: Transcript;
  readonly #id: number;
  readonly runs: RunCache;
  readonly #store: Store;
  readonly #queue: Queue;
  readonly #owner: Pick<TaskRecord, "id" | "attempt" | "agent" | "project" | "projectId" | "behind">;
  readonly #secrets: string[];

  constructor(
    store: Store,
    queue: Queue,
    owner: Pick<TaskRecord, "id" | "attempt" | "agent" | "project" | "projectId" | "behind">,
    secrets: string[] = [],
  ) {
    this.#store = store;
    this.#queue = queue;
    this.#owner = owner;
    this.#secrets = secrets;
    this.#id = owner.id;
    this.#transcript = new Transcript(store, owner, secrets);
    this.runs = runCacheOf(store, owner.projectId, secrets);
  }

  emit = (event: EventBody) => this.#transcript.add(event);
  task = async () => this.#queue.get(this.#id);
  messages = async () => this.#store.messages.list(this.#id);
  points = async () => this.#store.points.list(this.#id);
  unsavedTurn = async () => this.#store.turns.unsaved(this.#id);

  thread(format: string | null): Thread {
    const { threads, messages } = this.#store;
    return {
      read: async () => threads.read(this.#id),
      write: (from, entries, delivered = []) =>
        this.#write(() => {
          threads.write(this.#id, format, from, entries);
          messages.mark(delivered, "delivered");
        }),
      markSent: (ids) => this.#write(() => messages.mark(ids, "sent")),
    };
  }

  enter(stage: Stage): void {
    this.emit({ type: "stage", stage });
  }

  post(kind: Message["kind"], text: string): Promise<void> {
    return this.#write(() => this.#store.messages.post(this.#id, kind, redact(text, this.#secrets)));
  }

  async setParallel(parallel: number): Promise<void> {
    if (this.#store.projects.holding(this.#owner.project)?.parallel === parallel) return;
    await this.#write(() => this.#store.projects.remember(this.#owner.project, parallel));
    this.#queue.conditionsChanged();
  }

  startTurn({ n, purpose, line: { branch, base, head }, workspace, threadFormat }: TurnStart): Promise<void> {
    return this.#write(() => {
      const task = this.#queue.get(this.#id);
      if (task.threadFormat !== threadFormat) this.#store.threads.delete(this.#id);
      this.#update({ branch, base, head, workspace });
      if (task.head === null) {
        const follows = this.#store.tasks.link(task.after)?.head === base;
        const summary = follows ? `The work of task ${task.after}` : `The tip of ${task.target}`;
        this.#addPoint({ name: "0", kind: "base", commit: base, summary });
      }
      this.#store.turns.start(this.#id, n, purpose, workspace);
      this.#store.events.append(this.#id, { type: "turn-start", turn: n, agent: this.#owner.agent, purpose });
    });
  }

  endTurn(n: number, end: TurnEnd): Promise<void> {
    this.#transcript.endStreams();
    return this.#write(() => {
      this.#store.turns.end(this.#id, n, end);
      if (end.outcome === "completed") this.#store.messages.confirmSent(this.#id);
    });
  }

  saveTurn(n: number, end: TurnEnd, { commit, changes, ...fields }: SavedTurn): Promise<void> {
    const { outcome, cause, detail } = end;
    return this.#write(() => {
      this.#store.turns.save(this.#id, n, commit);
      this.#update(commit === null ? fields : { ...fields, head: commit, evidence: null });
      this.#store.events.append(this.#id, { type: "turn-end", turn: n, outcome, cause, detail, commit, changes });
      const head = this.#queue.get(this.#id).head ?? "";
      this.#addPoint({
        name: `${n}`,
        kind: "turn",
        commit: head,
        summary: summaryOfTurn(end),
        outcome,
        cause,
        changes,
      });
    });
  }

  addCheckpoint(name: string, commit: string, changes: Changes): Promise<void> {
    return this.#write(() => this.#addPoint({ name, kind: "checkpoint", commit, summary: "Checkpoint", changes }));
  }

  adopt({ base, head }: { base: string; head: string }, changes: Changes): Promise<void> {
    return this.#write(() => {
      const task = this.#queue.get(this.#id);
      if (task.state === "done") this.#queue.transition(task, parked(task.id, "stopped", "You changed its branch."));
      const name = nextName(this.#store.points.list(this.#id), "person");
      this.#update({ base, head, evidence: null });
      this.#addPoint({ name, kind: "person", commit: head, summary: "The branch was changed by hand", changes });
      const text = "The person changed the branch themselves. The workspace holds their changes: build on them.";
      this.#store.messages.post(this.#id, "notice", text);
    });
  }

  merge(merged: Merged | null): Promise<void> {
    return this.#write(() => {
      const { behind, merges } = this.#queue.get(this.#id);
      // A call to move that came after the dispatch is for a later commit, and stays.
      this.#update({ behind: behind - this.#owner.behind });
      if (!merged) return;
      const { commit, base, summary, changes, conflicted, unmarkedConflicts, text } = merged;
      this.#update({ base, head: commit, evidence: null, unmarkedConflicts });
      if (conflicted) this.#update({ conflicted: 1, merges: merges + 1 });
      const name = nextName(this.#store.points.list(this.#id), "merge");
      this.#addPoint({ name, kind: "merge", commit, summary, changes });
      this.#store.messages.post(this.#id, conflicted ? "conflicts" : "notice", text);
    });
  }

  published(head: string): void {
    this.#store.defer(() => this.#store.tasks.update(this.#id, { unpublished: 0 }, { head }));
  }

  fallBack(commit: string, summary: string): Promise<void> {
    return this.#write(() => {
      this.#update({ head: commit, evidence: null });
      this.#addPoint({ name: nextName(this.#store.points.list(this.#id), "rewind"), kind: "rewind", commit, summary });
      this.#store.events.append(this.#id, { type: "notice", text: `${summary}.` });
      const text = `${summary}. Changes made after it may be gone: look at the files, and redo what is missing.`;
      this.#store.messages.post(this.#id, "nudge", text);
    });
  }

  saveEvidence(evidence: Evidence): Promise<void> {
    return this.#write(() => this.#update({ evidence: redactAll(evidence, this.#secrets) }));
  }

  #addPoint(point: Pick<Point, "name" | "kind" | "commit" | "summary"> & Partial<Point>): void {
    addPoint(this.#store, this.#id, { changes: NO_CHANGES, ...point });
  }

  #update(fields: TaskFields): void {
    this.#store.tasks.update(this.#id, fields);
  }

  async #write(work: () => unknown): Promise<void> {
    this.#store.write(() => {
      const { id, attempt } = this.#owner;
      if (!this.#store.tasks.isAtAttempt(id, attempt)) throw new Error(`Attempt ${attempt} of task ${id} is stale.`);
      work();
    });
  }
}
