import { Option } from "commander";
import { Refusal } from "../../../shared/errors.ts";
import { askPatiently } from "../daemon.ts";
import { canAsk, withPrompt } from "../terminal/prompt.ts";
import { stdout } from "../terminal/screen.ts";
import { answer, type Output, verb } from "../verb.ts";
import { isRemovable, wasteLines, wasteTotal } from "../views/waste.ts";

type Options = Output & { olderThan?: string; dryRun?: boolean; yes?: boolean };

export const gc = verb("gc", {
  summary: "Free disk space",
  details:
    "It removes old discarded tasks with their branches, the checkpoints of merged tasks, and idle workspaces. It shows them and asks first. Work that is neither merged nor discarded always stays.",
  examples: ["xonectl gc", "xonectl gc --dry-run", "xonectl gc --older-than 7d --yes"],
})
  .option("--older-than <duration>", "Keep a discarded task for this long (default: 30d)")
  .addOption(new Option("--dry-run", "Only show what would go").conflicts("yes"))
  .option("-y, --yes", "Do not ask")
  .action(async ({ json, olderThan, dryRun, yes }: Options) => {
    if (!yes) {
      const plan = await askPatiently("Measuring", "daemon.gc", { olderThan, dryRun: true });
      const show = () => answer({ json }, plan, (_, width) => [wasteLines(plan, width), wasteTotal(plan, "planned")]);
      if (dryRun || !plan.items.some(isRemovable)) return show();
      if (!json) show();
      await confirm(json);
    }
    const result = await askPatiently("Removing", "daemon.gc", { olderThan });
    // One who was asked has seen the list, and needs only what stayed after all.
    const items = yes ? result.items : result.items.filter((item) => !isRemovable(item));
    answer({ json }, result, () => [wasteLines({ items }, stdout.width), wasteTotal(result, "done")]);
  });

async function confirm(json: boolean | undefined): Promise<void> {
  if (!canAsk(json)) throw new Refusal("usage", "Nothing was removed, since nobody can be asked.", "Add --yes.");
  const declined = new Refusal("invalid", "Nothing was removed.", "To keep discarded tasks longer, give --older-than.");
  const reply = await withPrompt(declined, ({ ask }) => ask("Remove them for good? [y/N] "));
  if (!/^y(es)?$/i.test(reply)) throw declined;
}
