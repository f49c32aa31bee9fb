import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { decodeText } from "../../../shared/decode.ts";
import { Refusal } from "../../../shared/errors.ts";
import { asRefusal } from "../failure.ts";
import { handOver } from "../terminal/hand-over.ts";
import { paint } from "../terminal/text.ts";

// Not "#" comments, as in git: in a brief those are headings.
const CUT = "<!-- This line and all below it are left out. Save an empty text to cancel.";

export interface Draft {
  /** "brief" or "feedback". */
  noun: string;
  start: string;
  /** Shown under the text, to write by. */
  guide: string;
}

/** Has the person write a text, and sends it. If that fails, the text stays in a file that the error names. */
export async function sendFromEditor<Sent>(draft: Draft, send: (text: string) => Promise<Sent>): Promise<Sent> {
  const folder = mkdtempSync(join(tmpdir(), "xone-"));
  const file = join(folder, `${draft.noun}.md`);
  const editor = process.env.VISUAL || process.env.EDITOR || "vi";
  writeFileSync(file, `${draft.start}\n\n${CUT}\n\n${paint(draft.guide, false)}\n-->\n`);

  let text: string | undefined;
  try {
    const failure = handOver(editor, [file], { stdio: "inherit" });
    text = decodeText(readFileSync(file), `The ${draft.noun}`).split(CUT)[0]?.trimEnd() ?? "";
    writeFileSync(file, `${text}\n`);
    if (failure) {
      const next = "Set VISUAL or EDITOR to your editor, or pass the text as an argument.";
      throw new Refusal("invalid", `The editor \`${editor}\` ${failure}, so nothing was sent.`, next);
    }
    if (text === "") {
      throw new Refusal("invalid", `The ${draft.noun} is empty, so nothing was sent.`, "Write it, save, then quit.");
    }
    const sent = await send(text);
    rmSync(folder, { recursive: true });
    return sent;
  } catch (error) {
    const { code, message, next } = asRefusal(error);
    if (text !== "") throw new Refusal(code, message, `${next}\nYour text is kept. To send it, pass: - < ${file}`);
    rmSync(folder, { recursive: true });
    throw error;
  }
}
