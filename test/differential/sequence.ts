import assert from "node:assert/strict";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { git, until, writeFiles } from "../support/scratch.ts";
import { Mirror } from "./mirror.ts";
import { pickAgentOperation, pickUserOperation } from "./operations.ts";
import {
  copyDirectory,
  listLines,
  mergeInFreshClone,
  passesInFreshClone,
  runShell,
  snapshotCheckout,
  verifyFastForward,
} from "./oracle.ts";

const STEP_COUNT = 7;

const isActive = ({ state }) => state === "queued" || state === "running";
const isAccepted = ({ caveats }) => caveats.some(({ code }) => code === "accepted");

/** One random sequence of agent turns, user actions and xone commands in a new repository, checked against plain git. */
export class Sequence {
  /** What has happened, to print with a failure. */
  log = [];
  #tokenCount = 0;
  #taskIds = [];
  #mirrors = new Map();
  #verifiedHeads = new Set();
  #userCommits = [];
  #temporaryDirectories = [];

  /** `context` has the daemon `xone`, its `nextTaskId`, the `checkout` to copy, its `library` if any, and `counts` to add to. */
  constructor(context, random) {
    Object.assign(this, context, { context, random });
    this.project = copyDirectory(context.checkout);
    this.#temporaryDirectories.push(dirname(this.project));
  }

  async run() {
    await this.#addTask();
    for (let step = 0; step < STEP_COUNT; step++) {
      const tasks = await this.#listTasks();
      const pickTask = (...states) =>
        this.random.pick(tasks.filter(({ state, landed }) => states.includes(state) && !landed));
      const actions = [
        [3, () => this.#actAsUser()],
        [
          tasks.length < 3 && 2,
          () =>
            this.#addTask(this.random.next() < 0.3 && this.random.pick(tasks.filter(({ state }) => state === "done"))),
        ],
        [pickTask("parked", "done") && 2, () => this.#runTurn(pickTask("parked", "done"))],
        [pickTask("done") && 3, () => this.#land(pickTask("done"))],
        [tasks.some(({ landed, state }) => landed && state === "done") && 1, () => this.#undo(tasks)],
        [pickTask("parked", "done") && 2, () => this.#manageTask(pickTask("parked", "done"))],
      ];
      await this.random.pick(actions.flatMap(([weight, action]) => Array(weight || 0).fill(action)))();
    }
    await this.#land(null);
    await this.#collectGarbage();
    await this.#cleanUp();
  }

  #createToken = () => `t${++this.#tokenCount}`;

  #count = (name) => this.counts.set(name, (this.counts.get(name) ?? 0) + 1);

  #listTasks() {
    return this.xone.call("task.getMany", { ids: this.#taskIds });
  }

  /** Sends a command, and returns null if the daemon rejects it for a reason that a user can meet. */
  #send(method, params) {
    this.log.push(`xone: ${method} ${JSON.stringify(params)}`);
    return this.xone.call(method, params).catch((error) => {
      this.log.push(`  rejected: ${error.message}`);
      assert.ok(["illegal-state", "invalid", "conflict", "land-failed"].includes(error.data?.code), error);
      return null;
    });
  }

  /** Waits until no task can proceed, and verifies that each newly done one passes in a fresh clone. */
  async #settle() {
    const isSettled = (task) => !isActive(task) || task.waiting?.needsPerson;
    const tasks = await until(
      async () => {
        const tasks = await this.#listTasks();
        return tasks.every(isSettled) && tasks;
      },
      "the tasks to settle",
      60_000,
      20,
    );
    this.log.push(
      `  ${tasks.map(({ id, state, reason, landed }) => `${id}: ${landed ? "landed" : (reason?.code ?? state)}`).join(", ")}`,
    );
    for (const task of tasks) {
      assert.ok(
        !["internal", "project-missing", "setup-failed"].includes(task.reason?.code) || this.#lacksSchema(task),
        task.reason?.message,
      );
      const key = `${task.id} ${task.head}`;
      if (task.state !== "done" || isAccepted(task) || this.#verifiedHeads.has(key)) continue;
      this.#verifiedHeads.add(key);
      this.#count("done tasks run in a fresh clone");
      assert.ok(passesInFreshClone(this.project, task.head), `Task ${task.id} is done, and a fresh clone fails`);
    }
    return tasks;
  }

  #lacksSchema({ reason, head }) {
    return reason.code === "setup-failed" && !runShell(this.project, `git cat-file -e ${head ?? "main"}:schema.txt`);
  }

  /** Runs `action`, and verifies that it changes nothing of the user's. */
  async #withUnchangedCheckout(action) {
    const before = snapshotCheckout(this.project);
    const result = await action();
    await this.#settle();
    assert.deepEqual(snapshotCheckout(this.project), before, "The checkout changed outside a landing");
    return result;
  }

  async #actAsUser() {
    const code = pickUserOperation(this.random, this.#createToken, this.library);
    this.log.push(`user: ${code}`);
    runShell(this.project, code);
    // Reading the stack waits until the daemon has noticed a reset of the target.
    await this.xone.call("stack.get", { project: this.project });
    for (const { id, landed } of (await this.#settle()).filter(({ landed }) => landed)) {
      const isOnTarget = () =>
        this.xone
          .get(id)
          .then((task) => !task.landed || runShell(this.project, `git merge-base --is-ancestor ${task.landed} main`));
      await until(isOnTarget, `task ${id}, whose commit ${landed} left main, to be updated`, 5000);
    }
  }

  #addTask(predecessor) {
    const id = this.context.nextTaskId++;
    this.#taskIds.push(id);
    const params = {
      project: this.project,
      brief: `Task ${id}`,
      onto: "main",
      ...(predecessor && { after: predecessor.id }),
    };
    return this.#runScript(id, async () => assert.equal((await this.#send("task.add", params)).id, id));
  }

  #runTurn({ id }) {
    return this.#runScript(id, () => this.#send("task.feedback", { id, text: "Continue" }));
  }

  /** Has `startTurn` run a random script as a turn of task `id`, and compares the result with plain git's. */
  async #runScript(id, startTurn) {
    const operationCount = 1 + Math.floor(this.random.next() * 4);
    const operations = Array.from({ length: operationCount }, () =>
      pickAgentOperation(this.random, this.#createToken, this.library),
    );
    const ending =
      this.random.next() < 0.02 ? "kill" : this.random.pick(["exit 0", "exit 0", "exit 0", "exit 1", "stop"]);
    const isHeld = !ending.startsWith("exit");
    this.log.push(`agent ${id}: ${operations.join("\n    ")}\n    ${ending}`);
    // Whether ignored files outlive a turn depends on the pool, so each script removes them first.
    const code = ["git clean -fdXq", ...operations].join("\n");
    const file = join(this.scriptDirectory, `task-${id}`);
    const variables = `TASK_BRANCH=$(git for-each-ref --format='%(refname:short)' 'refs/heads/xone/${id}-*' | head -1)`;
    const last = isHeld ? `touch ${file}.reached; sleep 60` : ending;
    writeFileSync(file, `${variables}\n${code}\n${last}\n`);

    const earlierTurnCount = (await this.#listTasks()).find((task) => task.id === id)?.turns.length ?? 0;
    await this.#withUnchangedCheckout(async () => {
      await startTurn();
      if (!isHeld) return;
      const hasEnded = (task) => !isActive(task) || task.waiting?.needsPerson;
      await until(
        async () => existsSync(`${file}.reached`) || hasEnded(await this.xone.get(id)),
        "the script",
        60_000,
        20,
      );
      if (ending === "stop") await this.#send("task.stop", { id });
      else await this.xone.kill().then(this.xone.start);
    });
    const hasRun = !existsSync(file);
    for (const path of [file, `${file}.reached`]) rmSync(path, { force: true });
    if (hasRun) {
      if (!this.#mirrors.has(id)) this.#mirrors.set(id, new Mirror(this.project, this.library, this.#count));
      const [task, points] = [await this.xone.get(id), await this.xone.call("task.timeline", { id })];
      this.#mirrors.get(id).verifyTurn(task, points, earlierTurnCount + 1, code);
    }
  }

  /** Lands `task`, or with null all tasks, sometimes with a failure injected into the update of the checkout. */
  async #land(task) {
    const params = task && !isAccepted(task) ? { ids: [task.id] } : { all: true, project: this.project };
    const failure = this.random.next() < 0.15 && this.random.pick(["refs/heads/main.lock", "broken"]);
    if (failure) this.log.push(`with .git/${failure}`);
    const tasks = await this.#listTasks();
    const { result, tip, newTip } = await this.#moveTarget(failure, () => this.#send("task.land", params));
    this.log.push(`  left: ${JSON.stringify(result?.left.map(({ id, message }) => [id, message]))}`);
    if (newTip !== tip)
      assert.ok(passesInFreshClone(this.project, newTip), "The tree that landed fails in a fresh clone");

    for (const { id, commit } of result?.landed ?? []) {
      if (!commit || runShell(this.project, `git merge-base --is-ancestor ${commit} ${tip}`)) continue;
      const expectedTree = mergeInFreshClone(
        this.project,
        tasks.find((task) => task.id === id),
        git(this.project, "rev-parse", `${commit}^`),
      );
      assert.equal(
        git(this.project, "rev-parse", `${commit}^{tree}`),
        expectedTree,
        `Task ${id} landed differently from git cherry-pick`,
      );
      this.#count("landed commits compared with git cherry-pick");
    }
    for (const { id } of result?.left.filter(({ code }) => code === "conflict") ?? []) {
      const after = await this.xone.get(id);
      const lastPoint = (await this.xone.call("task.timeline", { id })).findLast(({ kind }) => kind === "merge");
      if (!lastPoint?.summary.endsWith("with conflicts")) continue;
      assert.notEqual(after.state, "done", `Task ${id} is done, and nobody resolved its conflict`);
      this.#count("unresolved conflicts that parked");
    }
  }

  #undo(tasks) {
    const { id } = this.random.pick(tasks.filter(({ landed, state }) => landed && state === "done"));
    return this.#moveTarget(null, () => this.#send("task.undo", { id }));
  }

  /** Runs `command` while the file `failure` exists in `.git`, and verifies what it did to the checkout. */
  async #moveTarget(failure, command) {
    const { project } = this;
    const [tip, original] = [git(project, "rev-parse", "main"), copyDirectory(project)];
    this.#temporaryDirectories.push(dirname(original));
    if (failure) writeFiles(project, { [`.git/${failure}`]: "" });
    const result = await command();
    if (failure) rmSync(join(project, ".git", failure));
    await this.#settle();
    const newTip = git(project, "rev-parse", "main");
    if (newTip === tip)
      assert.deepEqual(snapshotCheckout(project), snapshotCheckout(original), "The target did not move");
    else verifyFastForward(project, original, this.library);
    this.#count(newTip === tip ? "landings that changed nothing" : "landings compared with git merge --ff-only");
    return { result, tip, newTip };
  }

  async #manageTask(task) {
    const { id, branch, head } = task;
    const command = this.random.pick(["rewind", "rewind", "commit", "commit", "discard", "accept", "retry", "gc"]);
    if (command === "gc") return this.#collectGarbage();
    if (command === "commit" && head) {
      const message = this.#createToken();
      const userCommit = git(this.project, "commit-tree", "-p", branch, "-m", message, `${branch}^{tree}`);
      git(this.project, "update-ref", `refs/heads/${branch}`, userCommit);
      this.#userCommits.push(userCommit);
      this.log.push(`user: commits on ${branch}`);
      return this.#runTurn(task);
    }
    if (command !== "rewind")
      return this.#withUnchangedCheckout(() => this.#send(`task.${command === "commit" ? "retry" : command}`, { id }));
    const point = this.random.pick(await this.xone.call("task.timeline", { id }));
    const rewound =
      point && (await this.#withUnchangedCheckout(() => this.#send("task.rewind", { id, to: point.name })));
    if (rewound) git(this.project, "merge-base", "--is-ancestor", head, rewound.head);
  }

  /** Runs both garbage collectors, and verifies that every commit of a remaining task or of the user's is left. */
  async #collectGarbage() {
    const before = await this.#listTasks();
    if (this.random.next() < 0.5) {
      for (const { id } of before.filter(({ state }) => state === "parked")) await this.#send("task.discard", { id });
    }
    const keptIds = (await this.#settle()).filter(({ state }) => state !== "discarded").map(({ id }) => id);
    await this.#withUnchangedCheckout(() => this.#send("daemon.gc", { olderThan: "0" }));
    await this.xone.call("stack.get", { project: this.project, wait: true });
    git(this.project, "prune", "--expire=now");

    const tasks = await this.#listTasks();
    assert.deepEqual(
      keptIds.filter((id) => !tasks.some((task) => task.id === id)),
      [],
      "gc removed a task that was not discarded",
    );
    const reachable = new Set(listLines(git(this.project, "rev-list", "--all")));
    for (const task of tasks) {
      const points = await this.xone.call("task.timeline", { id: task.id });
      const commits = [task.base, task.head, ...points.map(({ commit }) => commit)].filter(Boolean);
      for (const commit of commits) assert.ok(reachable.has(commit), `No ref holds ${commit} of task ${task.id}`);
      for (const { ref } of task.unmergedWork.filter(({ ref }) => ref)) git(this.project, "rev-parse", "--verify", ref);
    }
    for (const commit of this.#userCommits) assert.ok(reachable.has(commit), "gc removed a commit of the user's");
    git(this.project, "fsck", "--no-dangling", "--connectivity-only");
    this.#count("garbage collections verified");
  }

  async #cleanUp() {
    for (const { id, state } of await this.#listTasks())
      if (state !== "discarded") await this.#send("task.discard", { id });
    await this.xone.call("stack.get", { project: this.project });
    for (const mirror of this.#mirrors.values()) mirror.remove();
    for (const directory of this.#temporaryDirectories)
      rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
  }
}
