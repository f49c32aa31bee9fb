import type { Setup } from "../setup/first-use.ts";
import type { Inspection } from "../setup/project.ts";
import { hanging } from "../terminal/flow.ts";
import { dim, line, type Text, yellow } from "../terminal/text.ts";
import { newAgentLines } from "./agents.ts";
import { findingLines } from "./findings.ts";
import { homeRelative, nextStep, warning } from "./phrases.ts";

const margin = "  ";

/** What first use did, and what would still stop a task. */
export function setupReport({ config, agent, keySaved, keptAs, installed, faults }: Setup, width: number): Text {
  return [
    agent ? line(`Wrote ${homeRelative(config)}`) : line(`Kept ${homeRelative(config)}`, dim(" (--force replaces it)")),
    keptAs && line(dim(`The old one is ${homeRelative(keptAs)}`)),
    keySaved && line(`Saved ${agent?.keyVariable} in ${homeRelative(keySaved)}`),
    installed && line(`Installed ${installed}`),
    "\n",
    agent && [newAgentLines(agent, width), "\n"],
    faults.length > 0 && [findingLines(faults, width), "\n"],
  ];
}

/** What `init` adds to that: how the repository's tasks would be checked, and what to do now. */
export function outlook({ agent, faults, project, problem }: Setup & Inspection, width: number): Text {
  const test =
    agent?.kind !== "command" && `xonectl agent test${agent ? ` ${agent.name}` : ""}    # costs a few tokens`;
  const steps = faults.length > 0 ? ["Mend what is marked above, then: xonectl doctor"] : [test, nextFor(project)];
  return [
    project && projectReport(project, width),
    problem && warning(`This repository was not inspected. ${problem.message}`, width),
    nextStep(problem?.next ?? steps.filter(Boolean).join("\n"), width),
  ];
}

function projectReport(inspected: NonNullable<Inspection["project"]>, width: number): Text {
  const { project, target, setup, checks, configured } = inspected;
  const fact = (name: string, value: Text) => hanging([margin, dim(name.padEnd(8))], value, width);
  return [
    line(`Tasks in ${homeRelative(project)}`, dim(configured ? " (it has a xone.toml)" : " (detected)")),
    fact("From", target),
    fact("Set-up", setup ?? "none"),
    fact("Checks", checks.join("\n") || yellow("none, so add will refuse without --check or --no-check")),
    "\n",
  ];
}

function nextFor(project: Inspection["project"]): string {
  if (!project) return 'In a git repository, run xonectl add "what to do"';
  return project.checks.length > 0 ? 'xonectl add "what to do"' : 'Put checks = ["your test command"] in xone.toml';
}
