import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { newsIn } from "../../../daemon/notices/news.ts";
import { desktopCommand } from "../../../daemon/notices/send.ts";
import { fill } from "../../bench/listing.ts";
import { httpError, scriptedModel } from "../../support/model.ts";
import { checks, isAlive, play, script, signals } from "../../support/play.ts";
import { cleanEnv, repository, scratch, until } from "../../support/scratch.ts";
import { run } from "../../support/xone.ts";

async function listen(t, config = {}, env = {}) {
  const cue = signals();
  const notices = { desktop: false, command: ["sh", "-c", `cat >> ${cue.file("heard")}`] };
  const xone = await play(t, { repairs: 0, notices, ...config }, env);
  const heard = (type) =>
    cue
      .lines("heard")
      .map((line) => JSON.parse(line))
      .filter((notice) => notice.type === type);
  return Object.assign(xone, { heard, hears: (type, n = 1) => until(() => heard(type).length >= n, `${type} ${n}`) });
}

test("tasks that park for one failing base raise one notice, a question its own, and a restart repeats none", async (t) => {
  const xone = await listen(t);
  const failing = repository({ "xone.toml": checks("false") });
  await xone.call("queue.pause");
  for (let n = 0; n < 4; n++) await xone.add(failing, script("touch out"));
  await xone.call("task.stop", { id: (await xone.add(failing)).id });
  await xone.add(repository(), script("echo 'QUESTION: Which colour?'"));
  await xone.call("queue.resume");
  await xone.hears("idle");
  await xone.hears("task", 2);
  assert.deepEqual(
    xone.heard("idle").map(({ message }) => message),
    ["0 done and not landed, 6 parked."],
  );
  const question = xone.heard("task").find(({ code }) => code === "question");
  assert.match(question.message, /Which colour\?/);
  assert.deepEqual(
    question.tasks.map(({ id }) => id),
    [6],
  );

  await xone.kill();
  await xone.start();
  await xone.finish(repository(), script("touch out"));
  await xone.hears("idle", 2);
  assert.deepEqual(
    xone
      .heard("task")
      .map(({ code }) => code)
      .sort(),
    ["base-failing", "question"],
  );
  assert.equal(xone.heard("idle")[1].message, "1 done and not landed, 6 parked.");
});

test("a hold raises one notice however many tasks it holds, also across a restart", async (t) => {
  const model = await scriptedModel(t, httpError(401));
  const xone = await listen(t, { agents: { local: model.agent() } });
  const project = repository();
  for (let n = 0; n < 3; n++) await xone.add(project, "Work", { agent: "local" });
  await xone.hears("hold");
  await xone.kill();
  await xone.start();
  await xone.add(project, script("echo 'QUESTION: Now?'"));
  await xone.hears("task");
  assert.deepEqual(
    xone.heard("hold").map(({ code }) => code),
    ["login"],
  );
});

test("a task's text reaches the desktop as text, and a command that hangs harms nothing and gets no key", async (t) => {
  const [bin, cue] = [scratch(), signals()];
  for (const name of ["notify-send", "osascript"]) {
    writeFileSync(join(bin, name), `#!/bin/sh\nprintf '%s\\n' "$@" >> ${cue.file("shown")}\n`, { mode: 0o755 });
  }
  const hangs = `${cue.note("started", "$$ [$SOME_API_KEY] $HOOK")}; exec sleep 600`;
  const notices = { command: ["sh", "-c", hangs], pass_env: ["HOOK"] };
  const xone = await play(t, { notices }, { PATH: `${bin}:${cleanEnv().PATH}`, SOME_API_KEY: "dummy", HOOK: "url" });
  const title = `"$(touch ${cue.file("x")})" \`id\`'`;
  await xone.finish(repository(), script("echo 'QUESTION: Why?'"), { title });
  await until(() => cue.read("shown").includes("needs you") && cue.lines("started").length === 2);
  assert.ok(cue.lines("shown").includes(`xone: Task 1 in project needs you: ${title}`), cue.read("shown"));
  assert.equal(existsSync(cue.file("x")), false);

  assert.equal((await xone.finish(repository(), script("touch out"))).state, "done");
  assert.equal(await xone.kill("SIGTERM"), 0);
  for (const line of cue.lines("started")) {
    assert.match(line, /^\d+ \[\] url$/);
    assert.equal(isAlive(line.split(" ")[0]), false);
  }
});

test("no text is part of the AppleScript, and none is markup for a Linux desktop", () => {
  const notice = { title: '" & quit', message: "-u <b>a</b> & \\074\0\nb" };
  const mac = desktopCommand(notice, "darwin");
  assert.deepEqual(mac.slice(-3), ["--", 'xone: " & quit', "-u <b>a</b> & \\074 b"]);
  assert.deepEqual(mac.slice(0, -2), desktopCommand({ title: "", message: "" }, "darwin").slice(0, -2));
  assert.equal(desktopCommand(notice, "linux").at(-1), "-u &lt;b&gt;a&lt;/b&gt; &amp; \\\\074 b");
});

test("a cause is news again on another night, and a hold that comes back after a trial is not", () => {
  const now = Date.now();
  const parked = (id, hoursAgo) => ({
    id,
    project: "/p",
    code: "base-failing",
    changedAt: new Date(now - hoursAgo * 3_600_000).toISOString(),
  });
  const hold = { agent: "a", code: "usage-limit", tasks: 3 };
  const heard = (...scenes) => {
    let told = new Set();
    return scenes.map((scene) => {
      const result = newsIn({ pending: [], holds: [], released: [], ...scene }, told, now);
      told = result.told;
      return result.news.length;
    });
  };
  assert.deepEqual(heard({ pending: [parked(1, 2)] }, { pending: [parked(1, 2), parked(2, 0)] }), [1, 0]);
  assert.deepEqual(heard({ pending: [parked(1, 24)] }, { pending: [parked(1, 24), parked(2, 0)] }), [1, 1]);
  const held = { holds: [hold] };
  assert.deepEqual(heard(held, { released: [hold] }, held, {}, held), [1, 0, 0, 0, 1]);
});

test("the programs that a test's daemon would notify with do nothing", async () => {
  for (const name of ["notify-send", "osascript"]) {
    const { stdout } = await run(["sh", "-c", `command -v ${name}`], { env: cleanEnv() });
    assert.equal(readFileSync(stdout.trim(), "utf8"), "#!/bin/sh\n");
  }
});

test("of many parked tasks the last 200 are told of, and the rest are no news when those are dealt with", async (t) => {
  const xone = await listen(t, { resumes: 0 });
  await xone.finish(repository(), script("exit 1"));
  await xone.hears("task");
  await xone.kill();
  fill(xone, 300);
  rmSync(join(xone.home, "notices.json"));
  await xone.start();
  await xone.hears("task", 2);
  const { tasks } = xone.heard("task")[1];
  assert.equal(tasks.length, 200);
  await Promise.all(tasks.map(({ id }) => xone.call("task.discard", { id })));
  await xone.finish(repository(), script("echo 'QUESTION: Which?'"));
  await xone.hears("task", 3);
  assert.deepEqual(
    xone
      .heard("task")
      .slice(2)
      .map(({ code }) => code),
    ["question"],
  );
});
