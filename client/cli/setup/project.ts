import { spawnSync } from "node:child_process";
import type { Result } from "../../../shared/methods.ts";
import { ask } from "../daemon.ts";
import { asRefusal } from "../failure.ts";

export interface Inspection {
  project: Result<"project.inspect"> | null;
  /** Why the repository could not be inspected. The config is written all the same. */
  problem: { code: string; message: string; next: string } | null;
}

export const isInRepository = () => spawnSync("git", ["rev-parse", "--show-toplevel"]).status === 0;

/** How tasks in the current folder would be set up and checked. */
export async function inspectHere(): Promise<Inspection> {
  if (!isInRepository()) return { project: null, problem: null };
  try {
    return { project: await ask("project.inspect", { project: process.cwd() }), problem: null };
  } catch (error) {
    const { code, message, next } = asRefusal(error);
    return { project: null, problem: { code, message, next } };
  }
}
