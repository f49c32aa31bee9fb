import { copyFileSync, fstatSync, ftruncateSync, statSync, writeSync } from "node:fs";
import { type Logger, pino, stdTimeFunctions } from "pino";
import { MB } from "../shared/limits.ts";
import { redact } from "./runner/redact.ts";

const STDERR = 2;
const FILE_BYTES = 5 * MB;

/** One JSON object a line, on stderr. If that is `file`, it is kept small, with what came before in `file.1`. */
export function openLog(file: string, secrets: () => string[]): Logger {
  const escaped = (secret: string) => JSON.stringify(secret).slice(1, -1);
  const write = (line: string) => {
    try {
      rotate(file);
      writeSync(STDERR, redact(line, secrets().map(escaped)));
    } catch {
      // A full disk or a closed pipe costs the line, not the daemon.
    }
  };
  // A service may retry a failing start for weeks, and such a start logs nothing through here.
  write("");
  // An error's own fields may hold a whole request, with the project's text.
  const serializers = { err: (error: Error) => error.stack ?? String(error) };
  return pino({ base: null, timestamp: stdTimeFunctions.isoTime, serializers }, { write });
}

/** By copying, since whoever started the daemon opened the file, to append. */
function rotate(file: string): void {
  const { size, ino } = fstatSync(STDERR);
  if (size < FILE_BYTES || statSync(file, { throwIfNoEntry: false })?.ino !== ino) return;
  copyFileSync(file, `${file}.1`);
  ftruncateSync(STDERR);
}
