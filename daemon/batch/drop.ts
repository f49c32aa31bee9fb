import { createReadStream, existsSync, lstatSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname, join, parse } from "node:path";
import { readTaskFile } from "../../shared/decode.ts";
import { Refusal } from "../../shared/errors.ts";
import type { Parts } from "../runner/parts.ts";
import { isOpenForWriting } from "./writers.ts";

/** Changes whenever the file does. Null if it is gone, or has nothing in it yet. */
export function stampOf(file: string): string | null {
  try {
    const stats = lstatSync(file);
    return stats.size > 0 && !stats.isDirectory() ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : null;
  } catch {
    return null;
  }
}

/**
 * Adds a file of the inbox and then puts it away. After a kill between the two, the file is read again and its tasks
 * are known. Resolves with false if it has changed since `stamp`, or is still being written.
 */
export async function takeDrop(file: string, stamp: string, parts: Parts): Promise<boolean> {
  const { log, config } = parts;
  const isSettled = () => stampOf(file) === stamp;
  if ((await isOpenForWriting(file)) || !isSettled()) return false;
  try {
    // What a link leads to may be where an agent can write.
    if (!lstatSync(file).isFile()) {
      throw new Refusal("invalid", `${basename(file)} is not a regular file.`, "Copy the file itself into the inbox.");
    }
    const text = await readTaskFile(createReadStream(file), basename(file));
    const { addBatch } = await import("./batch.ts");
    if (!isSettled()) return false;
    config.refresh();
    const { tasks, notes } = await addBatch({ text, file, isDropped: true }, parts);
    log.info({ file, tasks: tasks.map(({ id }) => id), notes }, "added a file from the inbox");
    if (!isSettled()) return false;
    renameSync(file, freePlace(file, "added"));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (!isSettled()) return false;
    const place = freePlace(file, "failed");
    writeFileSync(`${place}.error.txt`, `${error.message}\n\n${error.next}\n`);
    renameSync(file, place);
    log.warn({ file: place }, `set aside a file from the inbox: ${error.message}`);
  }
  return true;
}

/** Leaves room in a name for a number and for the ending of its error's file. */
const NAME_CHARACTERS = 56;

function freePlace(file: string, shelf: string): string {
  const folder = join(dirname(file), shelf);
  mkdirSync(folder, { recursive: true });
  const { name, ext } = parse(file);
  const stem = join(folder, [...name].slice(0, NAME_CHARACTERS).join(""));
  let place = stem + ext;
  for (let n = 2; existsSync(place); n++) place = `${stem}-${n}${ext}`;
  return place;
}
