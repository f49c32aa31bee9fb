import type { Status } from "../../../shared/status.ts";
import type { Hold } from "../../../shared/task.ts";
import { age, clockTime, count, faultsOf, grouped } from "../../words.ts";
import { bold, dim, green, joined, line, red, type Text, yellow } from "../terminal/text.ts";
import { dotted, homeRelative, STATE_STYLES, STATES, spendOf, warning } from "./phrases.ts";

const SANDBOX: Record<Status["sandbox"], Text> = {
  on: "on",
  off: [yellow("off"), dim(" (agents can read and change all that you can)")],
  broken: [red("broken"), ", so nothing runs", dim(" (xonectl doctor has the fix)")],
};

export const fact = (name: string, value: Text) => line(dim(name.padEnd(9)), value);

export function overview(status: Status, width: number, now: number): Text {
  const { counts, slots, today } = status;
  const tasks = STATES.filter((state) => counts[state] > 0)
    .reverse()
    .map((state) => STATE_STYLES[state](`${grouped(counts[state])} ${state}`));
  return [
    fact("Daemon", dotted(green("running"), status.version, `pid ${status.pid}`, `up ${age(status.startedAt, now)}`)),
    fact("Queue", dotted(status.paused && yellow("paused"), `${slots.used} of ${slots.total} slots in use`)),
    fact("Tasks", tasks.length > 0 ? joined(tasks, ", ") : "none"),
    fact("Today", today.ms > 0 ? spendOf(today) : "no work yet"),
    fact("Agent", status.agent ?? [yellow("no default"), dim(" (xonectl init sets one)")]),
    fact("Sandbox", SANDBOX[status.sandbox]),
    fact("Config", homeRelative(status.config.path)),
    warnings(status, width),
  ];
}

/** What holds the queue back or needs repair. */
export function warnings(status: Status, width: number): Text {
  const { paused, pausedProjects, holds } = status;
  return [
    paused && "The queue is paused. To go on: xonectl resume",
    ...pausedProjects.map((project) => `${homeRelative(project)} is paused. To go on: xonectl resume`),
    ...holds.map(holdNotice),
    ...faultsOf(status),
  ].map((text) => text && warning(text, width));
}

/** A hold's message has its cause and the next step. */
export function holdNotice({ code, tasks, until, needsPerson, message }: Hold): Text {
  const end = until ? `until ${clockTime(until)}` : needsPerson && "until you act";
  return [dotted(bold(`Hold: ${code}`), tasks > 0 ? count(tasks, "task") : "no task yet", end), "\n", message];
}
