import { Refusal } from "../../shared/errors.ts";
import type { Params, Result } from "../../shared/methods.ts";
import { listed } from "../../shared/stack-words.ts";
import type { Connection } from "../connection.ts";
import { clockTime, totalOf } from "../words.ts";
import { paragraph } from "./terminal/flow.ts";
import { paged } from "./terminal/pager.ts";
import { stderr, stdout } from "./terminal/screen.ts";
import { dim, line } from "./terminal/text.ts";
import { fileLines } from "./views/files.ts";
import { colouredPatch } from "./views/patch.ts";
import { size } from "./views/phrases.ts";

/** Through the read-only socket the person reads all the same, and nothing is noted. */
export function unlessReadOnly(error: unknown): void {
  if (!(error instanceof Refusal && error.code === "read-only")) throw error;
}

/** Prints a diff, and notes a look if it was all of the task's change, or all that is new. */
export async function showDiff(
  daemon: Connection,
  range: Params<"task.diff">,
  { pager = true, peek = false } = {},
): Promise<void> {
  const piped = !range.stat && !stdout.isTerminal;
  const changes = await daemon.call("task.diff", { ...range, binary: piped });
  const patch = Buffer.from(changes.patch, changes.encoding);
  const preface = range.new === true && paragraph(dim(sinceLook(changes)), stdout.width);
  if (changes.files.length === 0) {
    stderr.write(line(changes.look ? `Nothing new since you looked at ${clockTime(changes.look.at)}.` : "No changes."));
  } else if (piped) {
    stderr.write(preface);
    stdout.writeRaw(patch);
  } else {
    const output = paged(pager);
    const { files } = changes;
    output.write([
      preface,
      range.stat ? [fileLines(files), line(size(totalOf(files)))] : colouredPatch(patch.toString()),
    ]);
    output.end();
  }
  const isLook = !peek && !range.stat && range.from === undefined && range.to === undefined;
  if (isLook && changes.to) await daemon.call("task.look", { id: range.id, commit: changes.to }).catch(unlessReadOnly);
}

function sinceLook({ look }: Result<"task.diff">): string {
  if (!look) return "You have not looked before, so all of it is new.";
  const moved = look.moved ? " What came with its new base is left out." : "";
  const resolved =
    look.conflicts.length > 0 ? ` Removed markers show the conflicts in ${listed(look.conflicts, 5)}.` : "";
  return `Since you looked at ${clockTime(look.at)}.${moved}${resolved}`;
}
