import { decodeText, readUpTo } from "../../../shared/decode.ts";
import { Refusal } from "../../../shared/errors.ts";
import { limits, MB } from "../../../shared/limits.ts";
import { stderr } from "../terminal/screen.ts";
import { dim, line } from "../terminal/text.ts";
import { type Draft, sendFromEditor } from "./editor.ts";

interface Source {
  /** The argument: the text itself, or "-" for stdin. */
  given: string | undefined;
  editor: boolean | undefined;
  /** The command to suggest when there is no text and no terminal. */
  usage: string;
  noun: string;
  /** Called only if the editor opens. */
  draft(): Promise<Partial<Draft>>;
}

/** Gets a brief or feedback from the argument, stdin or the person's editor, and sends it. */
export async function sendProse<Sent>(source: Source, send: (text: string) => Promise<Sent>): Promise<Sent> {
  const { given, editor, noun } = source;
  const text = given === "-" ? await readStdin(noun) : given;
  if (text !== undefined && !editor) {
    if (text.trim() === "") throw new Refusal("invalid", `The ${noun} is empty.`, source.usage);
    return send(text);
  }
  if (!editor && !process.stdin.isTTY) {
    throw new Refusal("usage", `There is no ${noun}, and no terminal to write it in.`, source.usage);
  }
  const { start = "", guide = "" } = await source.draft();
  return sendFromEditor({ noun, start: text ?? start, guide }, send);
}

async function readStdin(noun: string): Promise<string> {
  if (process.stdin.isTTY) stderr.write(line(dim(`Type the ${noun}, then press Ctrl-D on an empty line.`)));
  // The daemon holds the exact limit. This one only ends an endless stream.
  const bytes = await readUpTo(process.stdin, limits.messageBytes);
  if (bytes) return decodeText(bytes, "The input");
  const cause = `The ${noun} is larger than ${limits.textBytes / MB} MB.`;
  throw new Refusal("limit", cause, "Shorten it, and send the rest as a file with --attach.");
}
