import type { Params } from "../../../shared/methods.ts";
import { ask } from "../daemon.ts";
import { answer, type Output, verb } from "../verb.ts";
import { statsLines } from "../views/stats.ts";

export const stats = verb("stats", {
  summary: "Count outcomes, time and spend by agent and project",
  details: 'It also holds the gate\'s decisions against yours. A "?" is a figure that no agent reported.',
  examples: ["xonectl stats", "xonectl stats --since 7d"],
})
  .option("--since <time>", 'Only tasks added since "7d", "22:00" or a date')
  .action(async ({ json, since }: Output & Params<"report.stats">) => {
    answer({ json }, await ask("report.stats", { since }), statsLines);
  });
