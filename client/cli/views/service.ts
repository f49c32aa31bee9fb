import type { Standing } from "../../service/service.ts";
import { clockTime, count } from "../../words.ts";
import { paragraph } from "../terminal/flow.ts";
import { dim, green, line, plain, red, type Text, yellow } from "../terminal/text.ts";
import { fact } from "./daemon.ts";
import { dotted, homeRelative, warning } from "./phrases.ts";

type Report = { name: string; file: string; notes: string[] };

export function takeoverLines(done: string, { name, file, cut, notes }: Report & { cut: number }, width: number): Text {
  return [
    paragraph([`${done} ${name}.`, cut > 0 && ` It goes on with the ${count(cut, "task")} that had to be cut.`], width),
    line(dim(homeRelative(file))),
    notes.map((note) => warning(note, width)),
  ];
}

export function serviceOverview({ name, file, pid, exitCode, notes }: Report & Standing, width: number): Text {
  const ended =
    exitCode === 0 ? yellow("stopped") : [red("failed"), ` with ${exitCode}`, dim(" (xonectl service logs)")];
  return [
    fact("Service", dotted(name, pid === null ? ended : green("running"), pid !== null && `pid ${pid}`)),
    fact("File", homeRelative(file)),
    notes.map((note) => warning(note, width)),
  ];
}

type LogEntry = { msg: string; time?: string; level?: number };

/** A failed start, and Node itself, write plain text among the daemon's JSON. */
export function parseLogLine(text: string): LogEntry {
  try {
    const entry = JSON.parse(text);
    return typeof entry.msg === "string" ? entry : { msg: text };
  } catch {
    return { msg: text };
  }
}

export function logLine({ time, level = 0, msg, ...fields }: LogEntry): Text {
  const style = level >= 50 ? red : level >= 40 ? yellow : plain;
  const details = Object.entries(fields).map(([name, value]) => ` ${name}=${JSON.stringify(value)}`);
  return line(time ? dim(`${clockTime(time)}  `) : null, style(msg), dim(details));
}
