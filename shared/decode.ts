import { codeOf, Refusal } from "./errors.ts";
import { limits, MB } from "./limits.ts";

/** Text as editors save it, in UTF-8 or with the mark of UTF-16, without what only the saving added. */
export function decodeText(
  bytes: Buffer,
  source: string,
  next = "Save it as UTF-8, or send the file with --attach.",
): string {
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replaceAll("\r\n", "\n").trimEnd();
  } catch {
    throw new Refusal("invalid", `${source} is not UTF-8 text.`, next);
  }
}

/** Null for a stream that holds more. */
export async function readUpTo(stream: AsyncIterable<Buffer>, most: number): Promise<Buffer | null> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > most) return null;
  }
  return Buffer.concat(chunks);
}

export const tooLargeForTasks = (name: string) =>
  new Refusal("limit", `${name} is over the limit of ${limits.taskFileBytes / MB} MB.`, "Split it in two.");

export async function readTaskFile(stream: AsyncIterable<Buffer>, name: string): Promise<string> {
  const bytes = await readUpTo(stream, limits.taskFileBytes).catch((error) => {
    const code = codeOf(error);
    const cause = { ENOENT: "does not exist", EISDIR: "is a folder" }[code ?? ""] ?? `cannot be read (${code})`;
    throw new Refusal(code === "ENOENT" ? "not-found" : "invalid", `${name} ${cause}.`, "Check its path.");
  });
  if (!bytes) throw tooLargeForTasks(name);
  return decodeText(bytes, name, "Save it as UTF-8.");
}
