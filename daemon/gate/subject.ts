import type { FileChange, Trial } from "../../shared/evidence.ts";
import type { UnmarkedConflict } from "../git/merge.ts";
import type { CheckPlan } from "../project/commands.ts";
import type { Project } from "../project/project.ts";
import type { Run } from "./checks.ts";

/** The work that the gate examines, and its one way to run the checks. */
export interface Subject {
  project: Project;
  base: string;
  head: string;
  files: FileChange[];
  plan: CheckPlan;
  allowBaseFailures: boolean;
  allowTestChanges: boolean;
  /** A merge has left conflicts in its files at some point. */
  conflicted: 0 | 1;
  unmarkedConflicts: UnmarkedConflict[];
  /** `hasBaseCode` says that `commit` is the base or a variant of it, and not of the head. */
  run(commit: string, options?: { trial?: Trial; limitMs?: number; hasBaseCode?: boolean }): Promise<Run>;
}
