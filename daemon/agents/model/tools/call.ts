import { relative, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import * as z from "zod";
import { messageOf } from "../../../../shared/errors.ts";
import type { TurnContext } from "../../agent.ts";
import type { Call, Outcome, Tools } from "./tool.ts";

/** Read apart from the tool's schema, so that a call with bad arguments still shows what it was aimed at. */
const field = z.string().optional().catch(undefined);
const Subject = z.object({ command: field, pattern: field, path: field }).catch({});

const SystemError = z.object({ errno: z.number() });

/** Runs one call and tells the transcript. Whatever goes wrong is an outcome, for the model to act on. */
export async function runCall({ id, tool: name, input }: Call, tools: Tools, turn: TurnContext): Promise<Outcome> {
  const tool = tools.get(name);
  const parsed = tool?.input.safeParse(input);
  const { command, pattern, path } = Subject.parse(input);
  const title = command ?? pattern ?? path ?? "";
  const writes = tool?.preview && path ? relative(turn.site.root, resolve(turn.site.cwd, path)) : undefined;
  const preview = parsed?.success ? tool?.preview?.(parsed.data) : undefined;
  turn.emit({ type: "tool-call", callId: id, tool: name, title, writes, preview });

  let outcome: Outcome;
  try {
    if (!tool || !parsed) throw new Error(`There is no tool "${name}". Use one of: ${[...tools.keys()].join(", ")}.`);
    if (typeof input === "string") throw new Error("The arguments are not a valid JSON object.");
    if (!parsed.success) throw new Error(`The arguments do not fit the tool:\n${z.prettifyError(parsed.error)}`);
    outcome = { ok: true, text: await tool.run(parsed.data, turn) };
  } catch (error) {
    outcome = { ok: false, text: explain(error, path ?? name) };
  }
  // Output that was cut to length may hold half of a surrogate pair, which providers refuse.
  outcome.text = outcome.text.toWellFormed();
  turn.emit({ type: "tool-result", callId: id, ...outcome });
  return outcome;
}

/** A system error names the path as the model gave it, not the real or the temporary one. */
function explain(error: unknown, subject: string): string {
  const [, meaning] = getSystemErrorMap().get(SystemError.safeParse(error).data?.errno ?? 0) ?? [];
  return meaning ? `${subject}: ${meaning}.` : messageOf(error);
}
