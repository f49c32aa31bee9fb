import { cpSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { commit, git, scratch } from "../support/scratch.ts";
import { linking, published } from "./downloads.ts";
import { PACKAGES } from "./packages.ts";
import { byHand, detailOf, outcomeOf } from "./stage.ts";

export const RELEASES = PACKAGES.flatMap((pkg) => {
  const versions = pkg.versions.split(" ");
  return versions.slice(1).map((to, index) => {
    const from = versions[index];
    return { name: `release: ${pkg.name} ${from} to ${to}`, pkg, from, to };
  });
});

function copyOf(folder, into = scratch()) {
  cpSync(folder, into, { recursive: true });
  return into;
}

const runs = new Map();

/** Runs a release's own check, without xone. A release is in two changes, and runs once. */
function ownRun(release, code) {
  if (!runs.has(release)) runs.set(release, byHand(copyOf(release), code));
  return runs.get(release);
}

/** Finds out without xone whether the old tests pass on the new code, and then makes the change as a task. */
export async function tryRelease({ name, pkg, from, to }, { attempt, inputs }) {
  const [old, next] = [from, to].map((version) => published(`${pkg.name}@${version}`));
  const setup = linking(pkg.tools);
  for (const release of [old, next]) {
    const { passed, output } = await ownRun(release, `${setup}; ${pkg.check}`);
    if (!passed) return { kind: "unusable", name, outcome: "not run", detail: output };
  }
  // The bare runner, so that a shortfall of coverage does not pass for a failing test.
  const oldTests = `rm -r ${pkg.tests}; cp -R '${old}/${pkg.tests}' .; PATH=node_modules/.bin:$PATH; ${pkg.runner}`;
  const { passed } = await byHand(copyOf(next), `${setup}; ${oldTests}`);

  const project = copyOf(old);
  git(project, "init", "-qb", "main");
  commit(project, { "xone.toml": stringify({ setup, checks: [pkg.check] }) });
  const source = copyOf(next, mkdtempSync(join(inputs, "release")));
  const code = `git rm -rq -- . ':!xone.toml'; cp -R '${source}/.' .`;
  const task = await attempt(project, `Bring ${pkg.name} to version ${to}.`, code);
  const outcome = outcomeOf(task);
  const fault = passed && outcome !== "done" ? "its old tests pass" : null;
  return { kind: passed ? "release" : "breaking", name, outcome, fault, detail: detailOf(task) };
}
