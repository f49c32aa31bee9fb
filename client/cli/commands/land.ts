import { Refusal } from "../../../shared/errors.ts";
import { askWithProgress } from "../daemon.ts";
import { each, parseId, projectOption } from "../input/options.ts";
import { answer, type Output, verb } from "../verb.ts";
import { landingLines } from "../views/landing.ts";

type Options = Output & { all?: boolean; project?: string; pr?: boolean; verify: boolean };

export const land = verb("land", {
  summary: "Put done tasks on their target",
  details:
    "Each becomes one commit of yours, once they pass the checks together. One that conflicts or fails goes back to its agent. It exits with 1 if any was left.",
  examples: ["xonectl land 7 8", "xonectl land --all", "xonectl land 7 --pr"],
})
  .argument("[id...]", "The tasks' ids. Their predecessors land too", each(parseId))
  .option("-a, --all", "Every done task")
  .addOption(projectOption("With --all, only the project that holds this folder"))
  .option("--pr", "Push each branch and open a pull request with gh instead")
  .option("--no-verify", "Run no commit hook")
  .action(async (ids: number[], { json, all = false, project, pr, verify }: Options) => {
    if (all === ids.length > 0) throw new Refusal("usage", "Give either task ids or --all.", "xonectl land --all");
    if (project && !all) throw new Refusal("usage", "--project goes with --all.", "xonectl land --all --project .");
    const which = all ? { all, project } : { ids };
    const result = await askWithProgress("Landing", "task.land", { ...which, pr, noVerify: !verify });
    if (result.left.length > 0) process.exitCode = 1;
    answer({ json }, result, landingLines);
  });
