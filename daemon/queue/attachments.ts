import { mkdir, readFile, rm, stat } from "node:fs/promises";
import { basename, dirname, join, parse } from "node:path";
import { codeOf, Refusal } from "../../shared/errors.ts";
import { limits, MB } from "../../shared/limits.ts";
import type { Attachment } from "../../shared/task.ts";
import { syncPath, writeAtomic } from "../files/atomic.ts";

const FOLDER = "attachments";
const NEXT = "Attach less, or name the file's path in the text.";

interface Request {
  sources?: string[];
  taskFolder: string;
  existing: Attachment[];
}

/** Files that a task may be given, and where their copies will be. */
export interface Copies {
  taskFolder: string;
  files: { source: string; attachment: Attachment }[];
}

export const attachmentsOf = ({ files }: Copies) => files.map(({ attachment }) => attachment);

/** Copies files beside a task, and hands them to `store`. */
export async function withAttachments<T>(request: Request, store: (added: Attachment[]) => T): Promise<T> {
  if (!request.sources?.length) return store([]);
  const copies = await planCopies(request);
  return withCopies([copies], () => store(attachmentsOf(copies)));
}

/** Refuses what cannot be attached. Writes nothing. */
export async function planCopies({ sources = [], taskFolder, existing }: Request): Promise<Copies> {
  const copies: Copies = { taskFolder, files: [] };
  const all = [...existing];
  for (const source of new Set(sources)) {
    const name = freeName(source, all);
    const attachment = { name, path: join(taskFolder, FOLDER, name), bytes: await sizeOf(source) };
    copies.files.push({ source, attachment });
    all.push(attachment);
  }
  if (all.reduce((sum, { bytes }) => sum + bytes, 0) > limits.taskAttachmentBytes) {
    throw new Refusal("limit", `A task's attachments may hold ${limits.taskAttachmentBytes / MB} MB in all.`, NEXT);
  }
  return copies;
}

/** Makes the copies, as read-only regular files, and calls `store`. If either fails, no copy stays. */
export async function withCopies<T>(all: Copies[], store: () => T): Promise<T> {
  const written: string[] = [];
  try {
    for (const { taskFolder, files } of all.filter(({ files }) => files.length > 0)) {
      const folder = join(taskFolder, FOLDER);
      const made = await mkdir(folder, { recursive: true });
      written.push(...(made ? [made] : files.map(({ attachment }) => attachment.path)));
      for (const { source, attachment } of files) {
        await writeAtomic(attachment.path, await readFile(source).catch(unreadable(source)), { mode: 0o444 });
      }
      await Promise.all([folder, taskFolder, dirname(taskFolder)].map(syncPath));
    }
    return store();
  } catch (error) {
    for (const path of written) await rm(path, { recursive: true, force: true });
    throw error;
  }
}

async function sizeOf(source: string): Promise<number> {
  const stats = await stat(source).catch(unreadable(source));
  if (!stats.isFile()) throw new Refusal("invalid", `${source} is not a regular file.`, "Attach files one by one.");
  if (stats.size <= limits.attachmentBytes) return stats.size;
  throw new Refusal(
    "limit",
    `${source} is over the limit of ${limits.attachmentBytes / MB} MB for an attachment.`,
    NEXT,
  );
}

const unreadable = (source: string) => (error: unknown) => {
  const missing = codeOf(error) === "ENOENT";
  const cause = missing ? "does not exist" : `cannot be read (${codeOf(error)})`;
  throw new Refusal(missing ? "not-found" : "invalid", `The attachment ${source} ${cause}.`, "Check its path.");
};

/** Some file systems ignore case, and a line break in a name could pass for more of the request. */
function freeName(source: string, taken: Attachment[]): string {
  const { name, ext } = parse(basename(source).replace(/\p{Cc}/gu, "_"));
  const isTaken = (wanted: string) => taken.some((other) => other.name.toLowerCase() === wanted.toLowerCase());
  let free = name + ext;
  for (let n = 2; isTaken(free); n++) free = `${name}-${n}${ext}`;
  return free;
}
