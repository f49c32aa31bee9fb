import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { Refusal } from "../../../shared/errors.ts";

const linesOf = (path: string) => (existsSync(path) ? readFileSync(path, "utf8").trimEnd().split("\n") : []);

const lineFor = (name: string, key: string) => `${name}=${/^[\w.+/=:@-]+$/.test(key) ? key : `'${key}'`}`;

export const isSaved = (path: string, name: string, key: string) =>
  linesOf(path).some((line) => line.trim() === lineFor(name, key));

/** Puts a key in the keys file, in place of any of that name. It is written here so that it crosses no socket. */
export function saveKey(path: string, name: string, key: string): void {
  if (/['\r\n]/.test(key)) {
    throw new Refusal("invalid", `${name} holds a quote or a line break, as no key does.`, "Correct the variable.");
  }
  const others = linesOf(path).filter((line) => line.match(/^\s*(?:export\s+)?(\w+)\s*=/)?.[1] !== name);
  const file = existsSync(path) ? realpathSync(path) : path;
  // The daemon reads the file as soon as it changes, and must not see half of it.
  const temporary = `${file}.${process.pid}`;
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(temporary, `${[...others, lineFor(name, key)].join("\n").trimStart()}\n`, { mode: 0o600, flag: "wx" });
  renameSync(temporary, file);
}
