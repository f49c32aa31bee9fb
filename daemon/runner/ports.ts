import type { EventBody } from "../../shared/events.ts";
import type { Changes, Evidence } from "../../shared/evidence.ts";
import type { Paths } from "../../shared/paths.ts";
import type { Cause, Point, Purpose, Spend, Stage } from "../../shared/task.ts";
import type { Outage, Thread } from "../agents/agent.ts";
import type { UserConfig } from "../config/user.ts";
import type { RunCache } from "../gate/checks.ts";
import type { Line } from "../git/branch.ts";
import type { Message } from "../store/messages.ts";
import type { TaskRecord } from "../store/tasks.ts";
import type { TurnEnd, UnsavedTurn } from "../store/turns.ts";
import type { Pool } from "../workspace/pool.ts";
import type { Ending } from "./endings.ts";

/** All that an attempt is given. It never sees the store. */
export interface Attempt {
  /** As they were at dispatch. */
  task: TaskRecord;
  /** Its predecessor's commit; null if it starts from its target. */
  start: string | null;
  config: UserConfig;
  paths: Paths;
  /** Holds the task's attachments and withheld files. */
  folder: string;
  journal: Journal;
  allowance: Allowance;
  pool: Pool;
  /** Aborts with an `Interruption`. */
  signal: AbortSignal;
  /** Whether a full disk may be why something failed. The queue is then held. */
  isDiskFull(): boolean;
  /** Takes out what no reason may hold. */
  scrub(text: string): string;
}

/** What an attempt may read and write of its task. Once the task has a later attempt, every write is refused. */
export interface Journal {
  task(): Promise<TaskRecord>;
  messages(): Promise<Message[]>;
  points(): Promise<Point[]>;
  unsavedTurn(): Promise<UnsavedTurn | null>;
  thread(format: string | null): Thread;

  /** These two and `published` are stored a moment later, in order. All the rest are on disk when they resolve. */
  emit(event: EventBody): void;
  enter(stage: Stage): void;

  post(kind: Message["kind"], text: string): Promise<void>;
  setParallel(parallel: number): Promise<void>;
  startTurn(turn: TurnStart): Promise<void>;
  endTurn(n: number, end: TurnEnd): Promise<void>;
  saveTurn(n: number, end: TurnEnd, saved: SavedTurn): Promise<void>;
  addCheckpoint(name: string, commit: string, changes: Changes): Promise<void>;
  /** Builds on commits that the person added to the branch. */
  adopt(moved: { base: string; head: string }, changes: Changes): Promise<void>;
  /** Notes that the task is no longer behind. Null if that took no commit. */
  merge(merged: Merged | null): Promise<void>;
  /** Notes that the branch is at `head`. */
  published(head: string): void;
  /** Puts a commit in the place of a damaged head. */
  fallBack(commit: string, summary: string): Promise<void>;
  saveEvidence(evidence: Evidence): Promise<void>;
  /** Shared by all the tasks of the project. */
  runs: RunCache;
}

/** Whether an agent may work, and the record of what it spends. */
export interface Allowance {
  /** Where a hold or a spent budget leaves the task; null if the agent may work on it. */
  obstacle(agent: string): Promise<Ending | null>;
  /** Returns why a budget now allows no more; null if it does. */
  charge(agent: string, amount: Partial<Spend>): Promise<string | null>;
  timeLeft(agent: string): Promise<number>;
  /** May begin a hold. Returns true if the task is nonetheless the likelier cause, and so spends a resume. */
  report(agent: string, report: Report): Promise<boolean>;
}

/** How an agent's turn went. It was `silent` if the agent said and did nothing. */
export type Report = Omit<TurnEnd, "message"> & { outage?: Outage; silent: boolean };

export interface TurnStart {
  n: number;
  purpose: Purpose;
  line: Line;
  workspace: string;
  /** That of the turn's agent. A thread of another format would miss this turn, so it is deleted. */
  threadFormat: string | null;
}

export interface SavedTurn extends Pick<TaskRecord, "withheld" | "unmergedWork" | "unmarkedConflicts"> {
  commit: string | null;
  changes: Changes;
}

export interface Merged {
  commit: string;
  base: string;
  summary: string;
  changes: Changes;
  conflicted: boolean;
  /** All of the task's, including those of earlier merges that are still unresolved. */
  unmarkedConflicts: TaskRecord["unmarkedConflicts"];
  /** What the agent is told. */
  text: string;
}

/** Why something was ended from outside. */
export class Interruption extends Error {
  readonly why: Cause;

  constructor(why: Cause, detail: string) {
    super(detail);
    this.why = why;
  }
}
