import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { parse, TomlError } from "smol-toml";
import type * as z from "zod";
import { codeOf, messageOf, Refusal } from "../../shared/errors.ts";
import { describeIssues } from "../../shared/issues.ts";

/** How an error names a config file, and what it tells the user to do. */
interface ConfigSource {
  name: string;
  hint: string;
}

const createConfigError = ({ name, hint }: ConfigSource, cause: string): Refusal =>
  new Refusal("config", `${name}: ${cause}.`, hint);

/** Reads a config file, or the defaults if there is none. Refuses a bad one, naming the line or the key. */
export function readToml<Schema extends z.ZodType>(path: string, schema: Schema): z.infer<Schema> {
  const source = { name: basename(path), hint: `Correct ${path}` };
  let bytes = Buffer.of();
  try {
    bytes = readFileSync(path);
  } catch (error) {
    const code = codeOf(error);
    if (code !== "ENOENT") throw createConfigError(source, `it cannot be read (${code ?? messageOf(error)})`);
  }
  return parseToml(bytes, schema, source);
}

/** Parses the content of a config file, and validates it with `schema`. An error names the line or the key. */
export function parseToml<Schema extends z.ZodType>(
  bytes: Buffer,
  schema: Schema,
  source: ConfigSource,
): z.infer<Schema> {
  if (!isUtf8(bytes)) throw createConfigError(source, "it is not saved as UTF-8");
  const text = new TextDecoder().decode(bytes);
  let table: unknown;
  try {
    table = parse(text);
  } catch (error) {
    throw error instanceof TomlError ? createConfigError(source, describeSyntax(error, text)) : error;
  }
  const parsed = schema.safeParse(table, { reportInput: true });
  if (!parsed.success) throw createConfigError(source, describeIssues(parsed.error.issues, "key"));
  return parsed.data;
}

/** What text that was pasted from elsewhere brings along, and that looks right on the screen. */
const HINTS: [RegExp, string][] = [
  [/[“”‘’]/, "curly quotes do not quote in TOML"],
  [/[\u00a0\u202f\u200b]/, "the line holds a no-break or zero-width space"],
  [/^```/, "remove the Markdown fence"],
  [/\r/, "lines must end in LF or CRLF"],
];

function describeSyntax({ line, column, message }: TomlError, text: string): string {
  const cause = message.split("\n")[0]?.replace("Invalid TOML document: ", "");
  const [, hint] = HINTS.find(([pattern]) => pattern.test(text.split(/\r?\n/)[line - 1] ?? "")) ?? [];
  return `line ${line}, column ${column}: ${cause}${hint ? ` (${hint})` : ""}`;
}
