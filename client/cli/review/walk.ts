import { setTimeout as pause } from "node:timers/promises";
import type { Report } from "../../../shared/report.ts";
import type { Task } from "../../../shared/task.ts";
import { CAUSES } from "../../report.ts";
import { whyOut } from "../../stack.ts";
import { filesOf } from "../commands/show.ts";
import { ask, withDaemon } from "../daemon.ts";
import { asRefusal } from "../failure.ts";
import { type Item, parkedItem, readyItem } from "../report/outline.ts";
import { itemLines } from "../report/terminal.ts";
import { paragraph } from "../terminal/flow.ts";
import { readKey } from "../terminal/key.ts";
import { stdout } from "../terminal/screen.ts";
import { bold, cyan, dim, joined, line } from "../terminal/text.ts";
import { changeLines } from "../views/card.ts";
import { nextStep, warning } from "../views/phrases.ts";
import { choicesFor } from "./choices.ts";

/** A task's place in the review. */
export interface Stop {
  task: Task;
  item: Item;
  hasNew: boolean;
}

/** After a decision, so that a key that was struck twice does not decide the next task too. */
const SETTLE_MS = 300;

const NEXT = ["n", " ", "\r"];

export function stopsOf({ questions, parked, ready, stacks }: Report): Stop[] {
  const places = new Map(
    stacks.flatMap(({ entries, target }) => entries.map((entry) => [entry.id, { entry, target }])),
  );
  const obstacles = ({ id, after }: Task) => {
    const place = places.get(id);
    const pulls = after !== null && places.has(after) && `To land it is to land task ${after} too.`;
    const unknown = place?.entry.status === "unknown" && `It is not yet checked on the tip of ${place.target}.`;
    return [place && whyOut(place.entry, place.target), unknown, pulls].filter((text) => typeof text === "string");
  };
  return [
    ...[questions, ...parked].flatMap(({ tasks }) =>
      tasks.map((task) => ({ task, item: parkedItem([task]), hasNew: false })),
    ),
    ...ready.items.map((each) => {
      const { warnings = [], ...item } = readyItem(each);
      const { task, look } = each;
      return { task, item: { ...item, warnings: [...obstacles(task), ...warnings] }, hasNew: look === "older" };
    }),
  ];
}

/** A new commit, or a new state, means that the person would decide about something else. */
const isSame = (a: Task, b: Task) => a.changedAt === b.changedAt && a.head === b.head && a.landed === b.landed;

/** Shows one task and takes keys until it has changed, or the person passes it over or leaves. */
export async function visit({ task, item, hasNew }: Stop, place: string): Promise<"changed" | "passed" | "left"> {
  const { width } = stdout;
  const files = await withDaemon((daemon) => filesOf(daemon, task));
  stdout.write(
    "\n",
    line(dim(`── ${place} · `), bold(task.reason ? CAUSES[task.reason.code] : "Done"), dim(" ──")),
    itemLines({ ...item, next: undefined }, { width, full: true }),
    task.head !== task.base && changeLines(files, { width }),
  );
  const choices = choicesFor(task, hasNew);
  const menu = [...choices, { key: "n", label: "next" }, { key: "q", label: "quit" }];
  const prompt = paragraph(
    joined(
      menu.map(({ key, label }) => [bold(cyan(key)), ":", label]),
      "  ",
    ),
    width,
  );
  for (;;) {
    const key = await readKey(prompt, [...menu.map(({ key }) => key), ...NEXT]);
    const choice = choices.find((each) => each.key === key);
    if (!choice) return key === null || key === "q" ? "left" : "passed";
    if (choice.decides && !isSame(task, await ask("task.get", { id: task.id }))) {
      stdout.write(warning(`Task ${task.id} has changed since it was shown, so nothing was done.`, width));
      return "changed";
    }
    try {
      await choice.run(task);
      if (choice.decides) return await pause(SETTLE_MS, "changed" as const);
    } catch (error) {
      const { message, next } = asRefusal(error);
      stdout.write(warning(message, width), next !== "" && nextStep(next, width, "  "));
    }
  }
}
