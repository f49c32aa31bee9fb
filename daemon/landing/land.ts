import type { Landed, LandResult, Left } from "../../shared/landing.ts";
import { listed } from "../../shared/stack-words.ts";
import type { Caveat } from "../../shared/task.ts";
import type { Bench } from "../gate/checks.ts";
import { describeFlake } from "../gate/faults.ts";
import { endOf } from "../gate/runs.ts";
import { type CommitHooks, findCommitHooks, readCommitter, SigningError } from "../git/committer.ts";
import { changedFiles, pathsOf } from "../git/diff.ts";
import { contains } from "../process/sandbox/policy.ts";
import { withBench } from "../runner/lend.ts";
import type { TaskGroup, TaskRecord } from "../store/tasks.ts";
import { commitDrafts } from "./commits.ts";
import { drafterOf, remembering } from "./drafts.ts";
import { Examiner, type Finding, isAccepted } from "./examiner.ts";
import { withHooks } from "./hooks.ts";
import { type Job, sentenceOf } from "./job.ts";
import { changedMeanwhile, gateAgain, leftOf, park, sendBack } from "./leave.ts";
import { withoutMerged } from "./merged.ts";
import { moveTarget } from "./move.ts";
import { isCurrent, openPile, type Pile } from "./pile.ts";
import { type Plan, planOf } from "./plan.ts";

export interface Wishes {
  /** The tasks that the person named. */
  named: number[];
  noVerify?: boolean;
}

/** A target that keeps moving is given up on. */
const ROUNDS = 5;

/** Lands what it can of one project's tasks for one target. Each of them is in the result, once. */
export async function landGroup(job: Job, group: TaskGroup, wishes: Wishes): Promise<LandResult> {
  const left = new Map<number, Left>();
  const open = () => group.filter((task) => !left.has(task.id) && isCurrent(job, task));
  try {
    for (let round = 1, [first, ...rest] = open(); first; round++, [first, ...rest] = open()) {
      if (round > ROUNDS + left.size) throw new Error(`${first.target} moved each time that the tasks were checked`);
      const pile = await withoutMerged(job, await openPile(job, [first, ...rest]));
      await withBench(job, pile, (bench) => landPile(job, bench, pile, wishes, left));
    }
  } catch (error) {
    const message = sentenceOf(job, group[0].root, error);
    for (const task of open()) {
      const isSigning = error instanceof SigningError;
      const next = `Unlock your key, or mend the signer, and then: xonectl land ${task.id}`;
      left.set(
        task.id,
        isSigning ? park(job, task, leftOf(task, "signing", message, next)) : leftOf(task, "fault", message),
      );
    }
  }
  const now = group.map((task) => job.store.tasks.find(task.id) ?? task);
  return {
    landed: now.filter(({ landed }) => landed !== null).map(landedOf),
    left: now.filter(({ landed }) => landed === null).map((task) => left.get(task.id) ?? changedMeanwhile(task)),
  };
}

/** One try, which adds to `left`. A task that neither lands nor is added there must be tried again. */
async function landPile(job: Job, bench: Bench, pile: Pile, wishes: Wishes, left: Map<number, Left>): Promise<void> {
  const { repository } = pile.project;
  const committer = await readCommitter(repository);
  const hooks = wishes.noVerify ? NO_HOOKS : await findCommitHooks(repository);
  const draft = remembering(withHooks(drafterOf(repository), job, bench, pile, committer, hooks));
  job.say(`Merging onto ${pile.target}`);
  const plan = await planOf(pile, draft, new Examiner(job, bench, pile, wishes.named), job.signal);
  const movers = (await commitDrafts(job, pile, committer, plan.steps)).map((task) => {
    const caveats = listLandingCaveats(task, plan.finding, hooks).map((caveat) => ({
      ...caveat,
      message: sentenceOf(job, task.root, caveat.message),
    }));
    return { ...task, landing: { ...task.landing, caveats } };
  });
  job.signal.throwIfAborted();
  // Nothing is awaited between this look and the write that holds off commands.
  if (!movers.every((task) => isCurrent(job, task))) return;
  const moved = await moveTarget(job, repository, movers);
  if (moved === "overtaken") return;
  if (moved !== "moved") {
    for (const entry of await keptBackBy(moved, pile, plan)) left.set(entry.id, entry);
    return;
  }

  for (const task of pile.tasks.filter((task) => isCurrent(job, task))) {
    const objection = plan.out.get(task.id);
    const onRedTip = () => leftOf(task, "fault", sentenceOf(job, task.root, plan.fault), RED_TIP);
    left.set(
      task.id,
      objection ? sendBack(job, task, objection, wishes.named) : task.edited ? gateAgain(job, task) : onRedTip(),
    );
  }
  // The person may mend it without a commit, as by starting a database.
  if (plan.fault) job.store.write(() => job.store.runs.forgetFailures(pile.projectId));
}

const NO_HOOKS: CommitHooks = { directory: null, config: [], missingPath: null };

const RED_TIP = "Mend that, or set allow_base_failures in xone.toml, and land again.";

/** The tasks that would change `files` of the person's. All of them, if none is seen to. */
async function keptBackBy(files: string[], { project, tip, target }: Pile, { steps }: Plan): Promise<Left[]> {
  const blocked = ({ task }: Plan["steps"][number], own: string[]) => {
    const message = `Task ${task.id} would overwrite what you have not committed on ${target}: ${listed(own)}.`;
    return leftOf(task, "checkout", message, `Commit or move those files, and then: xonectl land ${task.id}`);
  };
  const found: Left[] = [];
  for (const [index, step] of steps.entries()) {
    const paths = pathsOf(await changedFiles(project.repository, steps[index - 1]?.commit ?? tip, step.commit));
    const own = files.filter((file) => paths.some((path) => contains(file, path) || contains(path, file)));
    if (own.length > 0) found.push(blocked(step, own));
  }
  return found.length > 0 ? found : steps.map((step) => blocked(step, files));
}

/** Returns what the landing of `task` goes without, besides the caveats that the task already has. */
function listLandingCaveats(task: TaskRecord, finding: Finding, { missingPath }: CommitHooks): Caveat[] {
  const listFailures = (code: Caveat["code"], checks: Finding["accepted"]): Caveat[] =>
    checks.map((check) => ({ code, message: `\`${check.command}\` ${endOf(check)} on the tree that landed.` }));
  const flakes = finding.flaky.map((check): Caveat => ({ code: "flaky", message: describeFlake(check) }));
  const skippedHooks: Caveat = {
    code: "hooks-skipped",
    message: `Hook files did not run: core.hooksPath is ${missingPath}, which does not exist in your checkout.`,
  };
  const caveats = [
    ...listFailures("accepted", isAccepted(task) ? finding.accepted : []),
    ...listFailures("base-failing", finding.inherited),
    ...flakes,
    ...(missingPath === null ? [] : [skippedHooks]),
  ];
  return caveats.filter(({ message }) => !task.caveats.some((own) => own.message.includes(message)));
}

function landedOf({ id, title, target, landed, brought, caveats }: TaskRecord): Landed {
  return { id, title, target, commit: brought && landed, pullRequest: null, caveats };
}
