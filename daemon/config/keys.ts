import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { parseEnv } from "node:util";
import { Refusal } from "../../shared/errors.ts";

const LINE = /^\s*(#.*|(export\s+)?[A-Za-z_]\w*\s*=\s*("[^"]*"|'[^']*'|[^\s"'#“”‘’]*)(\s+#.*)?)?\s*$/;

/** The variables of the keys file, which a service has in place of a shell's environment. No error quotes it. */
export function readKeys(path: string): Record<string, string | undefined> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return {};
  if (stats.mode & 0o077)
    throw new Refusal("config", `${basename(path)} is open to other users; its mode must be 600.`, `chmod 600 ${path}`);
  const lines = new TextDecoder().decode(readFileSync(path)).split(/\r?\n/);
  // The parser passes over what it cannot read, and the key would then be missing without a word.
  const bad = lines.findIndex((line) => !LINE.test(line));
  if (bad !== -1)
    throw new Refusal("config", `${basename(path)}: line ${bad + 1} is not NAME=value.`, `Correct ${path}`);
  return Object.assign(
    {},
    ...lines.map((line) =>
      parseEnv(
        line
          .trim()
          .replace(/^#.*/, "")
          .replace(/\s*=\s*/, "="),
      ),
    ),
  );
}
