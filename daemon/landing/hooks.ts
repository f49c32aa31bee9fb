import { stripVTControlCharacters } from "node:util";
import type { Check } from "../../shared/evidence.ts";
import type { Bench } from "../gate/checks.ts";
import { withinParallel } from "../gate/parallel.ts";
import { listProtectedChanges } from "../gate/protected-paths.ts";
import { some } from "../gate/runs.ts";
import { writeCommit } from "../git/commit.ts";
import type { CommitHooks, Committer } from "../git/committer.ts";
import { treeOf } from "../git/facts.ts";
import { encodeConfigVariables } from "../git/run.ts";
import { runShell } from "../process/shell.ts";
import { resolveCheckPlan, resolveSetup } from "../project/commands.ts";
import { syncAgentIndex } from "../workspace/agent-git.ts";
import { computeEnvironmentKey } from "../workspace/inputs.ts";
import { prepare } from "../workspace/prepare.ts";
import { snapshot } from "../workspace/snapshot.ts";
import type { Draft, Drafter } from "./drafts.ts";
import type { Job } from "./job.ts";
import type { Pile } from "./pile.ts";
import { fairly } from "./room.ts";

/**
 * The hooks of `git commit`, in its order. Git sends what they print to stderr, so stdout holds only the message. The
 * files are then made what the hooks left staged, since a snapshot takes its content from the files.
 */
const SCRIPT = `set -e
git config user.name "$GIT_AUTHOR_NAME"; git config user.email "$GIT_AUTHOR_EMAIL"
hook() { git -c core.hooksPath="$XONE_HOOKS" hook run --ignore-missing "$@"; }
printf %s "$XONE_MESSAGE" > .git/COMMIT_EDITMSG
hook pre-commit
hook prepare-commit-msg -- .git/COMMIT_EDITMSG message
hook commit-msg -- .git/COMMIT_EDITMSG
git checkout-index --all --force; git clean -fdq
git stripspace < .git/COMMIT_EDITMSG`;

const MESSAGE_LENGTH = 100_000;

/** Puts each draft before the person's hooks, in the sandbox, as a commit about to be made on the target. */
export function withHooks(
  draft: Drafter,
  job: Job,
  bench: Bench,
  pile: Pile,
  committer: Committer,
  hooks: CommitHooks,
): Drafter {
  const { repository } = pile.project;
  if (hooks.directory === null && hooks.config.length === 0) return draft;
  return async (task, onto) => {
    const plain = await draft(task, onto);
    if ("status" in plain || plain.commit === onto) return plain;
    job.say(`Running your hooks on task ${task.id}`);
    const run = () => runHooks(bench, pile, committer, hooks, plain, onto);
    const { check, message } = await fairly(
      job,
      pile,
      () => withinParallel(pile.project, job.signal, run),
      ({ check }) => check.status === "passed",
    );
    if (check.status !== "passed") return { status: "hook", check, with: [] };

    const { workspace, site } = bench;
    const checkout = workspace.checkout(repository);
    await syncAgentIndex(site, checkout, workspace.contents.copied);
    const { tree } = await snapshot(workspace, checkout, plain.commit);
    if (tree === plain.tree) return { ...plain, message };
    // A hook runs the task's code, which must not get past the gate this way.
    const touched = await listProtectedChanges(pile.project, plain.tree, tree);
    if (touched.length > 0) {
      const output = `A hook changed protected paths: ${some(touched)}`;
      return { status: "hook", check: { ...check, status: "failed", exitCode: 1, output }, with: [] };
    }
    const isEmptied = tree === (await treeOf(repository, onto));
    return {
      tree,
      message,
      commit: isEmptied ? onto : await writeCommit(repository, { tree, parents: [onto], message }),
    };
  };
}

async function runHooks(
  { workspace, site, config, signal, emit }: Bench,
  { project, target, refs }: Pile,
  { name, email }: Committer,
  hooks: CommitHooks,
  draft: Draft,
  parent: string,
): Promise<{ check: Check; message: string }> {
  const options = { limitMs: project.config.check_timeout, signal, emit };
  const { packages } = await resolveCheckPlan(project, { base: parent, head: draft.commit });
  const command = await resolveSetup(project, draft.commit, packages);
  const setup =
    command === null ? null : { command, site, emit, environmentKey: await computeEnvironmentKey(project, config) };
  // With the target at the parent and the draft in the index, the task's change is what is staged.
  const view = { branch: `refs/heads/${target}`, branchCommit: parent, refs };
  const failure = await prepare(workspace, { project, commit: draft.commit, ...view, setup }, signal);
  if (failure) return { check: { ...failure, status: "unrunnable" }, message: "" };

  let printed = "";
  const check = await runShell(
    { ...site, cwd: site.root, readable: hooks.directory ? [hooks.directory] : [] },
    SCRIPT,
    {
      ...options,
      setup: false,
      env: {
        ...encodeConfigVariables(hooks.config),
        XONE_HOOKS: hooks.directory ?? "/dev/null",
        XONE_MESSAGE: draft.message,
        GIT_AUTHOR_NAME: name,
        GIT_AUTHOR_EMAIL: email,
      },
      onOutput(text, stream) {
        if (stream === "stdout" && printed.length < MESSAGE_LENGTH) printed += text;
      },
    },
  );
  const message = stripVTControlCharacters(printed).replaceAll("\0", "") || draft.message;
  return { check: { ...check, command: "git commit" }, message };
}
