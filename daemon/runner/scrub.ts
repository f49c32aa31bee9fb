import { existsSync } from "node:fs";
import { basename } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Paths } from "../../shared/paths.ts";
import { secretsOf } from "../agents/agents.ts";
import type { UserConfig } from "../config/user.ts";
import { redact } from "./redact.ts";

const LENGTH = 4000;
const STACK_LINE = /^\s+at .*(:\d+|\)|<anonymous>)\W*$\n?|^Traceback \(most recent.*\n?|^\s+File ".*", line \d+.*\n?/gm;
const KEY =
  /\b(sk-[\w-]{16,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|AKIA[A-Z0-9]{16}|AIza[\w-]{30,}|xox[abp]-[\w-]{10,})/g;
const PASSWORD = /(?<=:\/\/[^\s/:@]{1,200}:)[^\s/@]+(?=@)|(?<=\bBearer )[\w.~+/-]{12,}=*/g;
const PATH = /(?<![\w:/.~…-])(?:file:\/\/)?(\/[\w.@+-]+)(?:\/[^\s'"`:,;()<>]+)+/g;

/**
 * Makes text fit for a reason, which may be shown anywhere: no secret, no stack trace and no absolute path.
 * Paths in the checkout at `root` become relative.
 */
export function scrub(text: string, config: UserConfig, paths: Paths, root?: string): string {
  let clean = redact(stripVTControlCharacters(text), secretsOf(config)).replace(STACK_LINE, "");
  clean = clean.replace(KEY, "[secret]").replace(PASSWORD, "[secret]");

  // Known folders go first, since their names may hold spaces.
  clean = clean
    .replaceAll(paths.workspaces, "\0")
    .replace(/(file:\/\/)?\0\/\d+\/\w+-\d+(\.meta)?(\/?)/g, (...match) => (match[3] ? "" : "."));
  for (const folder of root ? [root, paths.state] : []) clean = clean.replaceAll(`${folder}/`, "");
  // What starts with a slash may as well be a route, such as /api/users.
  clean = clean.replaceAll("\0", "").replace(PATH, (path, top: string) => (existsSync(top) ? basename(path) : path));
  return (clean.length > LENGTH ? `${clean.slice(0, LENGTH)}…` : clean).trim();
}
