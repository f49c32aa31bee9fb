import { readFile } from "node:fs/promises";
import { MB } from "../../shared/limits.ts";

/** In base64 this is 5 MB, the most that every provider takes. */
const IMAGE_BYTES = 3.75 * MB;

/** How a file of each type starts, in hexadecimal. A name can lie, and a provider refuses a wrong type. */
const SIGNATURES = Object.entries({
  "image/png": /^89504e47/,
  "image/jpeg": /^ffd8ff/,
  "image/gif": /^474946383[79]61/,
  "image/webp": /^52494646.{8}57454250/,
});

/** Null if the file is no image that a model can take. */
export async function readImage(path: string, bytes: number): Promise<{ mediaType: string; base64: string } | null> {
  if (bytes > IMAGE_BYTES) return null;
  const content = await readFile(path);
  const [mediaType] = SIGNATURES.find(([, start]) => start.test(content.toString("hex", 0, 12))) ?? [];
  return mediaType ? { mediaType, base64: content.toString("base64") } : null;
}
