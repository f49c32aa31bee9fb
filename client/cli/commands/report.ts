import { Refusal } from "../../../shared/errors.ts";
import type { Params } from "../../../shared/methods.ts";
import { withDaemon } from "../daemon.ts";
import { fullOption, wholeNumber } from "../input/options.ts";
import { unlessReadOnly } from "../reading.ts";
import { reportMarkdown } from "../report/markdown.ts";
import { reportLines } from "../report/terminal.ts";
import { printJson, stdout } from "../terminal/screen.ts";
import { dim, line } from "../terminal/text.ts";
import { type Output, verb } from "../verb.ts";

type Options = Output & Params<"report.get"> & { markdown?: boolean; peek?: boolean; full?: boolean };

export const report = verb("report", {
  summary: "Say what needs you, and what happened since the last report",
  details:
    "What needs you is listed until you have dealt with it. The next report's period starts where this one ends.",
  examples: [
    "xonectl report",
    "xonectl report --markdown > morning.md",
    'xonectl report --since "yesterday 18:00"',
    "xonectl report --since 2027-01-04 --until 2027-01-05",
  ],
})
  .option("--since <time>", 'Start the period at "12h", "3d", "22:00" or a date')
  .option("--until <time>", "End it there (default: now)")
  .option("--markdown", "Print Markdown")
  .option("--peek", "Do not mark it as read")
  .option("-n, --limit <count>", "Most tasks in each list (default: 50)", wholeNumber(1))
  .addOption(fullOption())
  .action(({ json, markdown, peek, full, ...asked }: Options) => {
    if (json && markdown) throw new Refusal("usage", "A report has one format.", "Give --json or --markdown.");
    return withDaemon(async (daemon) => {
      const report = await daemon.call("report.get", asked);
      if (json) return printJson(report);
      const isLatest = asked.since === undefined && asked.until === undefined;
      const hint = isLatest && report.period.chart.total === 0 && line(dim("  For more: xonectl report --since 1d"));
      stdout.write(markdown ? reportMarkdown(report) : [reportLines(report, { width: stdout.width, full }), hint]);
      if (isLatest && !peek) await daemon.call("report.mark", { until: report.period.until }).catch(unlessReadOnly);
    });
  });
