import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { git } from "../support/scratch.ts";
import { survivors } from "./killer.ts";
import { checkTarget } from "./target.ts";

const linesOf = (file) => (existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : []);
const occurrences = (text, part) => text.split(part).length - 1;

/** What must hold once a daemon has recovered from all those before `life`. It goes on working meanwhile. */
export async function checkInvariants({ xone, workload, ledger, life }) {
  assert.deepEqual(survivors(xone, life), [], "An orphan is alive");
  assert.deepEqual(linesOf(join(ledger, "shared")), [], "Two turns shared a workspace");
  // It answers once the move of a target that was under way is finished.
  await xone.call("stack.get", {});
  const tasks = new Map((await xone.call("task.list", { all: true })).map((task) => [task.id, task]));
  const store = new Sqlite(xone.store, { readonly: true });
  try {
    assert.equal(store.pragma("integrity_check", { simple: true }), "ok");
    assert.deepEqual(store.pragma("foreign_key_check"), []);
    for (const [id, known] of workload.acknowledged) {
      const task = tasks.get(id);
      assert.equal(task?.brief, known.brief, `Task ${id} is missing`);
      const state = known.state === "done" && known.reopens ? null : known.state;
      assert.deepEqual(
        [task.state, task.landed !== null],
        [state ?? task.state, known.landed ?? task.landed !== null],
        `An acknowledged command on task ${id} is missing`,
      );
      checkFeedback(task, known, store, ledger);
    }
  } finally {
    store.close();
  }
  const titles = [...tasks.values()].map(({ title }) => title);
  for (const batch of workload.batches) {
    const added = titles.filter((title) => batch.includes(title));
    assert.ok(added.length === 0 || added.length === batch.length, `Of a batch, there are only ${added}`);
  }
  for (const project of workload.projects) {
    const own = [...tasks.values()].filter((task) => task.project === project);
    checkTarget(project, own);
    checkProject(project, own, linesOf(join(ledger, "written")), life);
  }
}

function checkFeedback({ id, state, caveats }, { agent, feedback }, store, ledger) {
  const column = (sql) => store.prepare(sql).pluck().all(id);
  const stored = column("SELECT text FROM messages WHERE taskId = ? AND kind = 'feedback' ORDER BY id");
  assert.deepEqual(
    stored.filter((text) => feedback.includes(text)),
    feedback,
    `Feedback on task ${id} is lost`,
  );

  const thread = column("SELECT json FROM threads WHERE taskId = ? ORDER BY n").join();
  assert.equal(
    occurrences(thread, '"type":"tool-call"'),
    occurrences(thread, '"type":"tool-result"'),
    `The thread of task ${id} is not valid`,
  );
  const prompts = readdirSync(ledger)
    .filter((name) => name.startsWith(`prompt-${id}-`))
    .map((name) => readFileSync(join(ledger, name), "utf8"))
    .join();
  const [seen, unmarked] = agent === "model" ? [thread, ""] : [prompts, "## Feedback from the person\n\n"];
  const passed = state === "done" && caveats[0]?.code !== "accepted";
  for (const text of feedback) {
    assert.ok(occurrences(seen, unmarked + text) <= 1, `"${text}" was repeated to task ${id} unmarked`);
    assert.ok(!passed || seen.includes(text), `Task ${id} is done without "${text}"`);
  }
}

/** fsck lists the objects and then the refs, so it calls an object missing that the daemon wrote between the two. */
function checkObjects(project) {
  try {
    git(project, "fsck", "--strict", "--no-dangling");
  } catch (error) {
    const complaints = `${error.stdout}${error.stderr}`;
    assert.match(complaints, /^(missing \w+ \w+\n)+$/);
    for (const [, id] of complaints.matchAll(/^missing \w+ (\w+)$/gm)) git(project, "rev-list", "--objects", id);
  }
}

function checkProject(project, tasks, written, life) {
  checkObjects(project);
  const refs = git(project, "for-each-ref", "--format=%(refname:short) %(objectname)", "refs/heads").split("\n");
  const history = git(
    project,
    "log",
    "--all",
    "--format=%(trailers:key=Xone-Task,key=Xone-Undo)",
    "--numstat",
    "--no-renames",
  );
  const onRefs = new Set();
  let owner = null;
  for (const line of history.split("\n")) {
    owner = line.match(/^Xone-\w+: (\d+)/)?.[1] ?? owner;
    const [, added, name, writer] = line.match(/^(\d+)\t\d+\t((?:\.env\.)?t(\d+)-\S+)/) ?? [];
    assert.ok(!name || (writer === owner && !name.startsWith(".env")), `${name} is in a commit of task ${owner}`);
    if (added === "1") onRefs.add(name);
  }

  for (const task of tasks) {
    const { id, state, reason, head, evidence, caveats } = task;
    assert.ok(
      !["internal", "project-missing", "setup-failed", "conflict"].includes(reason?.code),
      `Task ${id}: ${reason?.message}`,
    );
    if (state === "done" && caveats[0]?.code !== "accepted") {
      assert.deepEqual(
        [evidence.commit, evidence.checks.map(({ exitCode }) => exitCode)],
        [head, [0]],
        `Task ${id} is done without evidence`,
      );
    }
    // A successor may have been moved onto its predecessor's new commit since it was listed.
    const isMoved = () => task.after && git(project, "merge-base", head, task.branch) === head;
    if (["done", "parked"].includes(state) && head)
      assert.ok(refs.includes(`${task.branch} ${head}`) || isMoved(), `The branch of task ${id} is not at its head`);
    for (const [born, writer, name] of written.map((line) => line.split(" "))) {
      if (Number(writer) !== id || Number(born) >= life) continue;
      const withheld =
        task.withheld.some(({ path }) => path === name) && existsSync(join(task.folder, "withheld", name));
      assert.ok(onRefs.has(name) || withheld, `${name} is lost`);
    }
  }
}
