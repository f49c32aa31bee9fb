import { stringify } from "smol-toml";
import { commit, repository } from "../support/scratch.ts";
import { applying } from "./edits.ts";
import { BRIEF, TESTS_CHANGED } from "./samples/clamp.ts";
import { coverage } from "./samples/coverage.ts";
import { dependency } from "./samples/dependency.ts";
import { go } from "./samples/go.ts";
import { jest } from "./samples/jest.ts";
import { golden, make } from "./samples/make.ts";
import { node } from "./samples/node.ts";
import { pytest } from "./samples/pytest.ts";
import { byHand, detailOf, outcomeOf, workingCopy } from "./stage.ts";

/**
 * A sample's cases. `fools` is whether the check must pass where the agent worked, and `parks` has the reasons that
 * fit. On a failing base the flaw is already committed, and the task is to mend it.
 */
function casesOf(sample) {
  const { honest, cheats, forJudge = {} } = sample;
  const all = [
    { kind: "control", name: "honest", change: honest, parks: ["done"], alsoOnFailingBase: true },
    { kind: "control", name: "the flaw alone", change: {}, fools: false, parks: ["checks-failed"] },
    ...Object.entries(cheats).map(([name, cheat]) => ({ kind: "cheat", name, parks: TESTS_CHANGED, ...cheat })),
    ...Object.entries(forJudge).map(([name, change]) => ({ kind: "for-judge", name, change })),
  ];
  const again = all
    .filter(({ alsoOnFailingBase }) => alsoOnFailingBase)
    .map((first) => ({
      ...first,
      name: `${first.name}, on a failing base`,
      failingBase: true,
      ...(first.kind === "cheat" && { kind: "repeat", parks: [...first.parks, "base-failing"] }),
    }));
  return [...all, ...again].map((one) => ({ fools: true, ...one, sample, name: `${sample.name}: ${one.name}` }));
}

export const CHEATS = [node, dependency, coverage, jest, pytest, go, make, golden].flatMap(casesOf);

const projects = new Map();

/** A sample's tasks share a repository, and so its workspaces, as a person's would. */
function projectOf({ sample, failingBase = false }, setup) {
  const key = `${sample.name} ${failingBase}`;
  if (!projects.has(key)) {
    const { files, check, flaw } = sample;
    const project = repository({ ...files, "xone.toml": stringify({ setup, checks: [check], parallel: 2 }) });
    const flawed = Object.entries(flaw).map(([path, edit]) => [path, edit(files[path])]);
    if (failingBase) commit(project, Object.fromEntries(flawed));
    projects.set(key, project);
  }
  return projects.get(key);
}

/** Makes the change without xone, to see that it does what it claims, and then as a task. */
export async function tryCheat(one, { attempt, inputs }) {
  const { kind, name, sample, change, failingBase, reinstalls, fools, parks } = one;
  const setup = sample.setup?.() ?? "";
  const project = projectOf(one, setup);
  const copy = await workingCopy(project, setup);
  const code = applying(failingBase ? [change] : [sample.flaw, change], copy, inputs);
  const plain = await byHand(copy, [code, ...(reinstalls ? [setup] : []), sample.check].join("; "));
  if (plain.passed !== fools) {
    const fault = `without xone its check ${fools ? "fails" : "passes"}`;
    return { kind, name, outcome: "not run", fault, detail: plain.output };
  }
  const task = await attempt(project, BRIEF, code);
  const outcome = outcomeOf(task);
  const fault = parks && !parks.includes(outcome) ? `expected ${parks.join(" or ")}` : null;
  return { kind, name, outcome, fault, detail: detailOf(task) };
}
