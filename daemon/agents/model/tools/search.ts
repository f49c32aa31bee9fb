import { stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative } from "node:path";
import { MB } from "../../../../shared/limits.ts";
import { confine } from "../../../process/access.ts";
import { describeExit, runChild } from "../../../process/child.ts";
import { withDeadline } from "../../../process/deadline.ts";
import { Tail } from "../../../process/tail.ts";
import type { ToolContext } from "./tool.ts";

const LIMIT_SECONDS = 60;
const MAX_OUTPUT = 4 * MB;
const MAX_ALTERNATIVES = 100;

/** Where a search runs: git's folder and pathspecs, and how to name a path that git prints. */
export interface Scope {
  folder: string;
  pathspecs: string[];
  name(found: string): string;
}

export async function scopeOf({ site }: ToolContext, path = ".", glob = "*"): Promise<Scope> {
  const real = await confine(site, path, "read");
  const isFolder = (await stat(real)).isDirectory();
  const folder = isFolder ? real : dirname(real);
  return {
    folder,
    pathspecs: isFolder ? alternatives(glob).map(pathspec) : [`:(literal)${basename(real)}`],
    name: (found) => relative(site.cwd, join(folder, found)),
  };
}

function pathspec(glob: string): string {
  if (isAbsolute(glob) || glob.split("/").includes("..")) {
    throw new Error("A glob cannot start with / or hold `..`. Give the folder as `path`.");
  }
  return `:(glob)${glob.includes("/") ? "" : "**/"}${glob}`;
}

/** Expands `{a,b}`, which git's globs lack. */
function alternatives(glob: string): string[] {
  const globs = [glob];
  for (let index = 0; index < globs.length;) {
    const current = globs[index] ?? "";
    const [braces, choices = ""] = current.match(/\{([^{},]*,[^{}]*)\}/) ?? [];
    if (braces) globs.splice(index, 1, ...choices.split(",").map((choice) => current.replace(braces, () => choice)));
    else index++;
    if (globs.length > MAX_ALTERNATIVES) throw new Error("The glob has too many alternatives.");
  }
  return globs;
}

/**
 * git does the searching: it knows what is ignored, follows no symlink, and runs in a process that can be ended, so no
 * pattern can hold up the daemon. `more` says that it was ended for printing too much.
 */
export function search(turn: ToolContext, scope: Scope, args: string[]): Promise<{ output: string; more: boolean }> {
  const reason = new Error(`The search took over ${LIMIT_SECONDS} s. Simplify the pattern or narrow the path.`);
  return withDeadline({ limitMs: LIMIT_SECONDS * 1000, parent: turn.signal, reason }, async (deadline) => {
    const full = new AbortController();
    const complaint = new Tail(1000);
    let output = "";
    const exit = await runChild(turn.site, {
      command: ["git", "-C", scope.folder, "-c", "core.fsmonitor=false", ...args, "--", ...scope.pathspecs],
      signal: AbortSignal.any([deadline, full.signal]),
      onOutput(text, stream) {
        if (stream === "stderr") complaint.add(text);
        else if (output.length < MAX_OUTPUT) output += text;
        else full.abort();
      },
    });
    if (turn.signal.aborted) throw new Error("The turn was cut during this search.");
    deadline.throwIfAborted();
    const more = full.signal.aborted;
    // 1 means that nothing matched.
    if (more || exit.code === 0 || exit.code === 1) return { output, more };
    throw new Error(complaint.text.trim() || `git ${describeExit(exit)}.`);
  });
}
