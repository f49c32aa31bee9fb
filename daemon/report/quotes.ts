import { Refusal } from "../../shared/errors.ts";
import { MB } from "../../shared/limits.ts";
import type { Quote } from "../../shared/methods/task.ts";
import type { Repository } from "../git/repository.ts";
import { git, records, runGit } from "../git/run.ts";
import { openRepository } from "../project/project.ts";
import type { TaskRecord } from "../store/tasks.ts";

const FILE_BYTES = 50 * MB;
const LINE_CHARACTERS = 500;

/** Each quote as the agent reads it: where it is, its lines, and what the person says of them. */
export async function spellQuotes(task: TaskRecord, quotes: Quote[]): Promise<string[]> {
  if (quotes.length === 0) return [];
  const { id, head } = task;
  if (head === null) {
    throw new Refusal("illegal-state", `Task ${id} has not started, so it has no lines to quote.`, "Send only text.");
  }
  const repository = await openRepository(task);
  const spelt: string[] = [];
  for (const { path, line, endLine = line, commit = head, text } of quotes) {
    const refuse = (why: string) => new Refusal("invalid", `${path} of task ${id} ${why}.`, `xonectl diff ${id}`);
    if (endLine < line) throw refuse(`cannot be quoted backwards, from line ${line} to ${endLine}`);
    const lines = await linesOf(repository, commit, path);
    if (typeof lines === "string") throw refuse(lines);
    if (endLine > lines.length) throw refuse(`ends at line ${lines.length}`);
    const place = `${path}:${line}${endLine > line ? `-${endLine}` : ""}`;
    const version = commit === head ? "" : commit === task.base ? ", before the task's changes" : ", as it was earlier";
    const quoted = lines.slice(line - 1, endLine).map((each) => `> ${shortened(each)}`);
    spelt.push([`${place}${version}:`, ...quoted, ...(text ? ["", text.trim()] : [])].join("\n"));
  }
  return spelt;
}

const shortened = (line: string) => (line.length > LINE_CHARACTERS ? `${line.slice(0, LINE_CHARACTERS)}…` : line);

/** A file's lines as git counts them, or why it has none. */
async function linesOf(repository: Repository, commit: string, path: string): Promise<string[] | string> {
  const listing = ["--literal-pathspecs", "ls-tree", "-z", "--full-tree", commit, "--", path];
  const [entry] = records(await git(repository, listing, { accept: [128] }));
  const [, blob] = (!path.endsWith("/") && /^\d+ blob (\w+)/.exec(entry ?? "")) || [];
  if (!blob) return `is not a file at ${commit.slice(0, 7)}. Give its path as the diff does`;
  const { stdout, overflowed } = await runGit(repository, ["cat-file", "blob", blob], { maxBytes: FILE_BYTES });
  if (overflowed || stdout.includes(0)) return overflowed ? "is too large to quote" : "is not text";
  return stdout.length === 0
    ? []
    : new TextDecoder()
        .decode(stdout)
        .replace(/\r?\n$/, "")
        .split(/\r?\n/);
}
