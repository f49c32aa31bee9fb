import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { limits, MB } from "../../../shared/limits.ts";
import { HttpRefusal } from "./guard.ts";

/** Files from the page, each in a folder that only this user can open, until the daemon has copied them. */
export class Uploads {
  readonly #folders = new Map<string, string>();

  /** Returns the path to attach. */
  async put(name: string, content: AsyncIterable<Buffer>): Promise<string> {
    if (name !== basename(name) || /^\.{0,2}$|\0/.test(name) || Buffer.byteLength(name) > 255) {
      throw new HttpRefusal(400, "invalid", `"${name}" cannot be the name of a file.`, "Rename it.");
    }
    const folder = await mkdtemp(join(tmpdir(), "xone-upload-"));
    const path = join(folder, name);
    this.#folders.set(path, folder);
    await writeFile(path, withinLimit(name, content), { mode: 0o600 }).catch(async (error) => {
      await this.remove(path);
      throw error;
    });
    return path;
  }

  /** Does nothing for a path that `put` did not return. */
  async remove(path: string): Promise<void> {
    const folder = this.#folders.get(path);
    this.#folders.delete(path);
    if (folder) await rm(folder, { recursive: true, force: true });
  }

  async removeAll(): Promise<void> {
    await Promise.all([...this.#folders.keys()].map((path) => this.remove(path)));
  }
}

/** Reads a file that is too large to its end, since a browser that is cut off in mid-upload shows no answer. */
async function* withinLimit(name: string, content: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of content) {
    bytes += chunk.length;
    if (bytes <= limits.attachmentBytes) yield chunk;
  }
  if (bytes <= limits.attachmentBytes) return;
  throw new HttpRefusal(
    413,
    "limit",
    `${name} is larger than ${limits.attachmentBytes / MB} MB.`,
    "Attach a smaller file.",
  );
}
