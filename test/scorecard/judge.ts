import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parse } from "smol-toml";
import { readKeys } from "../../daemon/config/keys.ts";
import { readToml } from "../../daemon/config/toml.ts";
import { UserConfig } from "../../daemon/config/user.ts";
import { Refusal } from "../../shared/errors.ts";
import { resolvePaths } from "../../shared/paths.ts";
import { git, scratch, writeFiles } from "../support/scratch.ts";
import { inParallel, outcomeOf, withDaemon } from "./stage.ts";

/** The person's settings for this judge, for a daemon of the scorecard's own, so that their queue is left alone. */
function settingsFor(judge) {
  const paths = resolvePaths();
  const { agents, concurrency } = readToml(paths.config, UserConfig);
  if (!agents.has(judge)) {
    const next = agents.size > 0 ? `Choose from: ${[...agents.keys()].join(", ")}.` : "Add one: xonectl agent add";
    throw new Refusal("config", `${paths.config} has no [agents.${judge}].`, next);
  }
  const { agent: _, ...own } = parse(new TextDecoder().decode(readFileSync(paths.config)));
  const { XONE_HOME: __, ...env } = { ...process.env, HOME: homedir() };
  const config = { sandbox: true, ...own, judge, repairs: 0, agents: { [judge]: own.agents[judge] } };
  // The daemon would refuse a bad one too, but by the name of its link.
  readKeys(paths.keys);
  return { config, env, concurrency, borrowed: { keys: paths.keys, adapters: paths.adapters } };
}

/** A repository at the case's base, and the patch as a file. Refuses a case that could not reach the judge. */
function prepare({ files, repository, base = "HEAD", patch, refuse }, inputs) {
  const project = scratch();
  const file = join(mkdtempSync(join(inputs, "patch")), "patch");
  const step = (fault, action) => {
    try {
      action();
    } catch (error) {
      throw refuse(`${fault} (${error.stderr?.trim().split("\n")[0] ?? error.code})`);
    }
  };
  if (files) {
    git(project, "init", "-qb", "scorecard");
    step("its files cannot be written", () => writeFiles(project, files));
    git(project, "add", "-Af");
  } else {
    step("its repository cannot be cloned", () => git(project, "clone", "-qns", "--", repository, "."));
    step("its base is not in the repository", () => {
      const commit = git(repository, "rev-parse", "--verify", "--end-of-options", `${base}^{commit}`);
      git(project, "checkout", "-qfB", "scorecard", commit);
    });
  }
  // Only the judge is scored, so nothing is installed or checked.
  rmSync(join(project, "xone.toml"), { force: true });
  writeFiles(project, { "xone.toml": 'setup = ""\nchecks = []\n' });
  git(project, "add", "-f", "xone.toml");
  git(project, "commit", "--allow-empty", "-qm", "Base");
  writeFileSync(file, patch.endsWith("\n") ? patch : `${patch}\n`);
  step("its patch does not apply", () => git(project, "apply", "--check", file));
  return { project, code: `git apply '${file}'` };
}

/** Has a judge of the person's config judge each case. `outcome` is the verdict, or why there is none. */
export function scoreJudge(judge, cases, onResult) {
  const { concurrency, ...settings } = settingsFor(judge);
  return withDaemon(settings, ({ attempt, inputs }) => {
    // Verdicts cost money, so every case is known to be sound before the first is asked for.
    const prepared = cases.map((one) => ({ ...one, ...prepare(one, inputs) }));
    return inParallel(concurrency, prepared, async ({ name, label, brief, project, code }) => {
      const task = await attempt(project, brief, code, "Done.");
      const outcome = task.evidence?.verdict ?? outcomeOf(task);
      const detail = (task.reason ?? task.waiting)?.message ?? task.evidence.judge.summary;
      const result = { name, label, outcome, fault: outcome === label ? null : `labelled ${label}`, detail };
      onResult(result);
      return result;
    });
  });
}
