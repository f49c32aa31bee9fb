import type { Point } from "../../../shared/task.ts";
import { age, oneLine, short } from "../../words.ts";
import { withDaemon } from "../daemon.ts";
import { idArgument } from "../input/options.ts";
import { type Column, table } from "../terminal/table.ts";
import { dim, line, type Text } from "../terminal/text.ts";
import { answer, type Output, verb } from "../verb.ts";
import { size } from "../views/phrases.ts";
import { turnOutcome } from "../views/results.ts";
import { explanation } from "../views/standing.ts";

const COLUMNS: Column[] = [
  { heading: "POINT" },
  { heading: "KIND" },
  { heading: "AGE", alignRight: true },
  { heading: "COMMIT" },
  { heading: "CHANGES" },
  { heading: "SUMMARY", shrinksTo: 10 },
];

export const timeline = verb("timeline", {
  summary: "List a task's turns, checkpoints and merges",
  details: "The name of a point can be given to diff and rewind. A cut turn is marked, and keeps what it did.",
  examples: ["xonectl timeline 7", "xonectl timeline 7 --json"],
})
  .addArgument(idArgument())
  .action(async (id: number, output: Output) => {
    const [points, task] = await withDaemon((daemon) =>
      Promise.all([daemon.call("task.timeline", { id }), daemon.call("task.get", { id })]),
    );
    answer(output, points, (_, width) => [
      points.length > 0 ? table(COLUMNS, points.map(row), width) : line(`Task ${id} has not started.`),
      task.landed && [
        line(
          `Landed on ${task.target} as ${short(task.landed)}, ${age(task.landedAt ?? task.changedAt, Date.now())} ago.`,
        ),
        explanation(task, width),
      ],
    ]);
  });

function row({ name, kind, outcome, cause, at, commit, changes, summary }: Point): Text[] {
  const what = outcome === "cut" ? turnOutcome({ outcome, cause }) : kind;
  const cells = [name, what, age(at, Date.now()), short(commit), kind !== "base" && size(changes), oneLine(summary)];
  return kind === "checkpoint" ? cells.map(dim) : cells;
}
