import { existsSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../../shared/errors.ts";
import type { LandResult } from "../../shared/landing.ts";
import { endOf } from "../gate/runs.ts";
import { listUnresolvedFiles } from "../git/merge.ts";
import { getUserCheckoutContext, type Repository } from "../git/repository.ts";
import { ENV, git } from "../git/run.ts";
import { runOwn } from "../process/child.ts";
import { withDeadline } from "../process/deadline.ts";
import type { TaskGroup } from "../store/tasks.ts";
import { type Job, sentenceOf } from "./job.ts";
import { changedMeanwhile, explain, gateAgain, leftOf } from "./leave.ts";
import { type Candidate, isCurrent, openPile } from "./pile.ts";

const LIMIT_MINUTES = 5;

/** Pushes each task's branch and opens a pull request for it. One for a successor is against its predecessor's branch. */
export async function proposeGroup(job: Job, group: TaskGroup): Promise<LandResult> {
  const { store } = job;
  const result: LandResult = { landed: [], left: [] };
  const { project, tasks } = await openPile(job, group);
  for (const task of tasks) {
    const { id, title, target, caveats } = task;
    const predecessor = task.needs === null ? undefined : store.tasks.find(task.needs);
    const files = await listUnresolvedFiles(project.repository, task);
    const obstacle =
      (!isCurrent(job, task) && changedMeanwhile(task)) ||
      (task.edited && gateAgain(job, task)) ||
      (files.length > 0 && explain(job, task, { status: "conflict", files, with: [] })) ||
      (predecessor?.pullRequest === null && explain(job, task, { status: "after", with: [predecessor.id] })) ||
      (task.head === task.base && leftOf(task, "fault", `Task ${id} changed nothing, so there is nothing to push.`));
    if (obstacle) {
      result.left.push(obstacle);
      continue;
    }
    try {
      job.say(`Pushing ${task.branch}`);
      const base = predecessor?.head === task.base ? predecessor.branch : target;
      const reason = new Error(`The push and gh did not finish within ${LIMIT_MINUTES} minutes`);
      const limit = { limitMs: LIMIT_MINUTES * 60_000, reason, parent: job.signal };
      const pullRequest = await withDeadline(limit, (signal) => propose(project.repository, task, base, signal));
      store.write(() => {
        store.tasks.update(id, { pullRequest });
        store.events.append(id, { type: "notice", text: `Pushed for the pull request ${pullRequest}` });
      });
      result.landed.push({ id, title, target, commit: null, pullRequest, caveats });
    } catch (error) {
      result.left.push(leftOf(task, "fault", sentenceOf(job, task.root, error), `xonectl land ${id} --pr`));
    }
  }
  return result;
}

async function propose(repository: Repository, task: Candidate, base: string, signal: AbortSignal): Promise<string> {
  const gh = async (args: string[], stdin?: string) => {
    const spec = {
      command: ["gh", ...args],
      cwd: repository.root,
      env: { ...ENV, GH_PROMPT_DISABLED: "1" },
      stdin,
      signal,
    };
    const result = await runOwn(spec).catch((error) => {
      throw codeOf(error) === "ENOENT" ? new Error("gh is not on the daemon's PATH. Install the GitHub CLI") : error;
    });
    signal.throwIfAborted();
    return result;
  };
  // Without gh, nothing is pushed.
  await gh(["--version"]);
  const refspec = `${task.head}:refs/heads/${task.branch}`;
  const remote = await remoteOf(repository, task.target);
  const checkout = getUserCheckoutContext(repository);
  // Its own pre-push hook would do this, but no hook runs outside the sandbox.
  const usesLfs = existsSync(join(repository.commonDir, "lfs/objects"));
  if (usesLfs) await git(checkout, ["lfs", "push", remote, task.head], { signal });
  await git(checkout, ["push", "--no-follow-tags", "--", remote, refspec], { signal });

  const create = ["pr", "create", "--head", task.branch, "--base", base, "--title", task.title, "--body-file", "-"];
  const { code, stdout, stderr } = await gh(create, bodyOf(task));
  // The push has brought an open pull request up to date.
  const answer = code === 0 ? stdout.toString() : /already exists/.test(stderr) ? stderr : "";
  const address = answer.match(/https?:\/\/\S+/g)?.at(-1);
  if (address) return address;
  throw new Error(`The branch is pushed, but gh opened no pull request: ${stderr.trim() || "it gave no address"}`);
}

async function remoteOf(repository: Repository, target: string): Promise<string> {
  for (const key of [`branch.${target}.pushRemote`, "remote.pushDefault", `branch.${target}.remote`]) {
    const remote = await git(repository, ["config", key], { accept: [1] });
    if (remote !== "" && remote !== ".") return remote;
  }
  return "origin";
}

/** In an indented block, an agent's words can mention nobody and close no issue. */
function bodyOf({ brief, head, evidence, caveats }: Candidate): string {
  const section = (heading: string, lines: string[]) =>
    lines.length > 0 ? `## ${heading}\n\n${lines.join("\n").slice(0, 10_000).replace(/^/gm, "    ")}\n` : [];
  const { checks = [], judge, verdict, proof, unchecked = [] } = evidence ?? {};
  return [
    section("Task", [brief]),
    section(
      `Checks at ${head}`,
      checks.length > 0 ? checks.map((run) => `${run.command}: ${endOf(run)}`) : ["None ran."],
    ),
    section("Tests that fail before and pass after", proof?.tests ?? []),
    section("Judge", judge ? [`${judge.agent} says ${verdict ?? "nothing"}: ${judge.summary}`, ...judge.findings] : []),
    section(
      "Caveats",
      caveats.map(({ code, message }) => `${code}: ${message}`),
    ),
    section("Not checked", unchecked),
  ]
    .flat()
    .join("\n");
}
