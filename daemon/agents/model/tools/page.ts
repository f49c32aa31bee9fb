import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { MAX_BYTES, MAX_LINES } from "./tool.ts";

const LF = 0x0a;

export class NotText extends Error {}

/** One page of a text file of any size, in bounded memory. If the file goes on, the last line gives the next offset. */
export async function readPage(
  file: string,
  { offset = 1, limit = MAX_LINES }: { offset?: number; limit?: number },
  signal: AbortSignal,
): Promise<string> {
  // Opening a pipe or a device could wait for ever.
  if (!(await stat(file)).isFile()) throw new NotText("This is not a regular file.");
  const bytes = await bytesFromLine(file, offset, signal);
  if (bytes.length === 0) return offset === 1 ? "(The file is empty.)" : `(The file ends before line ${offset}.)`;

  let end = 0;
  let lines = 0;
  while (end < bytes.length && lines < Math.min(limit, MAX_LINES)) {
    const next = bytes.indexOf(LF, end) + 1 || bytes.length;
    if (next > MAX_BYTES) break;
    end = next;
    lines++;
  }
  // The decoder drops a BOM.
  const text = new TextDecoder().decode(bytes.subarray(0, end || MAX_BYTES));
  if (lines === 0) return `${text}\n\n(Line ${offset} is too long to show whole. The next offset is ${offset + 1}.)`;
  if (end === bytes.length) return text;
  return `${text}\n(Lines ${offset} to ${offset + lines - 1}. The file goes on: the next offset is ${offset + lines}.)`;
}

/** From the start of `line`: the rest of the file, or at least one byte more than a page holds. */
async function bytesFromLine(file: string, line: number, signal: AbortSignal): Promise<Buffer> {
  const chunks: AsyncIterable<Buffer> = createReadStream(file, { signal });
  let bytes = Buffer.alloc(0);
  let toSkip = line - 1;
  for await (const chunk of chunks) {
    if (chunk.includes(0)) throw new NotText("This is a binary file.");
    let start = 0;
    for (let end = chunk.indexOf(LF); toSkip > 0 && end >= 0; end = chunk.indexOf(LF, start)) {
      start = end + 1;
      toSkip--;
    }
    if (toSkip === 0) bytes = Buffer.concat([bytes, chunk.subarray(start)]);
    if (bytes.length > MAX_BYTES) break;
  }
  return bytes;
}
