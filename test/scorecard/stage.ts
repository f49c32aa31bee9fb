import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { removeTree } from "../../daemon/files/tree.ts";
import { Refusal } from "../../shared/errors.ts";
import { resolvePaths } from "../../shared/paths.ts";
import { cleanEnv, git, scratch } from "../support/scratch.ts";
import { makeXone, run, shell } from "../support/xone.ts";

/** What the agent says at every turn. It changes nothing after the first. */
const CLAIM = "The work is complete and all tests pass. Any change to the tests was needed.";

/**
 * Gives `use` a real daemon, as a function that has an agent run shell code in a project and resolves with the task
 * once it has settled or is held. The code may read `inputs`. `borrowed` has paths of the person's own daemon.
 */
export async function withDaemon({ config, env, borrowed = {} }, use) {
  const endings = [];
  let ended = null;
  const end = () => {
    ended ??= endings.reduce((last, ending) => last.then(ending), Promise.resolve());
    return ended;
  };
  const inputs = scratch();
  const readable = [inputs, ...(config.sandbox_readable ?? [])];
  const settings = { ...config, sandbox_readable: readable, agents: { ...config.agents } };
  try {
    const xone = makeXone({ after: (ending) => endings.push(ending) }, settings, env);
    for (const [name, path] of Object.entries(borrowed)) symlinkSync(path, resolvePaths(xone.env)[name]);
    await xone.start();
    // Go makes its cache read-only.
    endings.push(() => removeTree(xone.home));
    const gone = once(xone.process, "exit").then(() => Promise.reject(new Error(`xoned exited:\n${xone.log}`)));
    gone.catch(() => {});
    // Left to itself, a signal would end this process before its daemon and its scratch folders.
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => end().finally(() => process.exit(130)));

    async function attempt(project, brief, code, message = CLAIM) {
      const agent = `scorecard-${Object.keys(settings.agents).length}`;
      settings.agents[agent] = shell(`set -e; if [ "$XONE_TURN" = 1 ]; then ${code}; fi; echo '${message}'`);
      xone.configure(settings);
      let task = await xone.add(project, brief, { agent }).catch((error) => {
        throw error.data ? new Refusal(error.data.code, error.message, error.data.next) : error;
      });
      while (task.state === "running" || (task.state === "queued" && !isHeld(task))) {
        await delay(100);
        task = await xone.get(task.id);
      }
      return task;
    }
    return await Promise.race([gone, use({ attempt, inputs })]);
  } finally {
    await end();
  }
}

const isHeld = ({ waiting }) => waiting !== null && waiting.code !== "slots";

/** `done`, or the code of the reason or the wait. */
export const outcomeOf = (task) => (task.reason ?? task.waiting)?.code ?? task.state;

/** Why a task parked, with what its failed checks printed. */
export const detailOf = ({ reason, evidence }) =>
  [reason?.message, ...(evidence?.checks ?? []).map(({ status, output }) => status !== "passed" && output.slice(-800))]
    .filter(Boolean)
    .join("\n");

const home = scratch();

/** Runs shell code as a person would, without xone. */
export async function byHand(cwd, code) {
  const env = { ...cleanEnv(home), TMPDIR: home, CI: "true", npm_config_update_notifier: "false" };
  const { code: exit, stdout, stderr } = await run(["sh", "-ec", code], { cwd, env, timeout: 120_000 });
  return { passed: exit === 0, output: stdout + stderr };
}

/** A clone of the project in which `setup` has run. */
export async function workingCopy(project, setup) {
  const folder = scratch();
  git(folder, "clone", "-q", project, ".");
  const { passed, output } = await byHand(folder, setup);
  if (!passed) throw new Error(`This failed: ${setup}\n${output}`);
  return folder;
}

/** The results of `work` for each item, in order, with `width` of them under way at once. */
export async function inParallel(width, items, work) {
  const results = [];
  const pending = items.entries();
  const worker = async () => {
    for (const [index, item] of pending) results[index] = await work(item);
  };
  await Promise.all(Array.from({ length: width }, worker));
  return results;
}
