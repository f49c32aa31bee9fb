import { Refusal } from "../../../shared/errors.ts";
import { examineAlone } from "../../examine.ts";
import { count } from "../../words.ts";
import { askPatiently } from "../daemon.ts";
import { projectOption } from "../input/options.ts";
import { isInRepository } from "../setup/project.ts";
import { stderr } from "../terminal/screen.ts";
import { dim, green, line, red } from "../terminal/text.ts";
import { answer, type Output, verb } from "../verb.ts";
import { findingLines, isFault } from "../views/findings.ts";

type Options = Output & { project?: string; trial: boolean };

export const doctor = verb("doctor", {
  summary: "Check all that a task needs, and say how to mend it",
  details:
    "It checks git, the config, the sandbox, each agent and the project in the daemon's own environment, and exits with 1 if it finds a fault. It also works when the daemon cannot start.",
  examples: ["xonectl doctor", "xonectl doctor --no-trial --project ~/src/app"],
})
  .addOption(projectOption("A folder in the repository (default: this one, if any)"))
  .option("--no-trial", "Do not ask each agent for one word, which costs a few tokens")
  .action(async ({ json, trial, project = isInRepository() ? process.cwd() : undefined }: Options) => {
    if (trial && !json) stderr.write(line(dim("Trying each agent costs a few tokens; --no-trial skips that.")));
    const findings = await askPatiently("Checking", "daemon.doctor", { project, trial }).catch((error) => {
      if (error instanceof Refusal && error.code === "no-daemon") return examineAlone({ project, trial }, error);
      throw error;
    });
    const faults = findings.filter(isFault).length;
    if (faults > 0) process.exitCode = 1;
    answer({ json }, findings, (_, width) => [
      findingLines(findings, width),
      "\n",
      line(faults > 0 ? red(`Found ${count(faults, "fault")}.`) : green("Found no fault.")),
    ]);
  });
