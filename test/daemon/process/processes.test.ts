import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chmodSync, openSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { Readable } from "node:stream";
import { test } from "node:test";
import { sandboxFault } from "../../../daemon/process/sandbox/fault.ts";
import { checks, fileOn, script } from "../../support/play.ts";
import { connect } from "../../support/rpc.ts";
import { noSandbox, playConfined, runAt, siteIn } from "../../support/sandbox.ts";
import { cleanEnv, repository, scratch, until, writeFiles } from "../../support/scratch.ts";
import { makeXone, shell, XONED } from "../../support/xone.ts";

const confined = { skip: noSandbox };
const where = (program) => execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();

/** Processes that are hard to end. They hold a lock while any of them lives: a pid means nothing outside a sandbox. */
function stubborn(cue) {
  const lock = cue.file(randomUUID());
  const alive = () => execFileSync("sh", ["-c", `flock -n ${lock} true || echo alive`]).length > 0;
  const start = `exec 9> ${lock}; flock 9; (trap '' TERM; sleep 600) & env -i setsid sleep 600 & true`;
  return { start, alive, gone: `flock -n ${lock} true` };
}

/** A `bwrap` to put first on the PATH. */
function bubblewrapThat(code) {
  const folder = scratch();
  writeFiles(folder, { bwrap: `#!/bin/sh\n${code}` });
  chmodSync(join(folder, "bwrap"), 0o755);
  return { PATH: `${folder}:${cleanEnv().PATH}` };
}

test("a confined program gets its input, and its output and exit code come back", confined, async () => {
  const site = siteIn(scratch());
  assert.deepEqual(await runAt(site, "cat; exit 3", { stdin: "in" }), { code: 3, signal: null, output: "in" });
  assert.deepEqual(await runAt(site, "echo out >&2; kill -KILL $$"), { code: 137, signal: null, output: "out\n" });
  await assert.rejects(runAt(site, "", { command: ["/etc/passwd"] }), { code: "EACCES" });
});

test("a file that the daemon was started with is not open in the sandbox", confined, async (t) => {
  const [xone, file] = [
    makeXone(t, { sandbox: true, agents: { local: shell("cat /dev/fd/40 > seen") } }),
    join(scratch(), "a"),
  ];
  writeFileSync(file, "hush");
  const stdio = [...Array(40).fill("ignore"), openSync(file)];
  xone.process = spawn(process.execPath, [XONED], { env: xone.env, stdio });
  xone.call = (await until(() => connect(xone.socket).catch(() => null))).call;
  assert.equal(fileOn(await xone.finish(repository()), "seen"), "");
});

test("a program that is missing is named as missing, for an agent and for a check", confined, async (t) => {
  const xone = await playConfined(t, { resumes: 0, agents: { lost: { kind: "command", command: ["no-such-agent"] } } });
  const project = repository({ "xone.toml": checks("no-such-check") });
  const lost = await xone.finish(project, "Work", { agent: "lost" }).catch((error) => error);
  assert.match(`${lost.data.code} ${lost.message} ${lost.data.next}`, /^no-agent .*no-such-agent.*PATH/);
  const { reason, evidence } = await xone.finish(project, script("touch work"));
  assert.deepEqual([reason.code, evidence.checks[0].exitCode], ["check-unrunnable", 127]);
});

test("a stopped agent gets SIGTERM and time to finish, and then nothing of it is left", confined, async (t) => {
  const xone = await playConfined(t);
  const { start, alive } = stubborn(xone.cue);
  const work = script(start, "trap 'sleep 0.2; echo saved > last; exit' TERM", xone.cue.hold("working"));
  const { id } = await xone.add(repository(), work);
  await xone.cue.reached("working");
  assert.equal(alive(), true);
  await xone.call("task.stop", { id });
  assert.equal(fileOn(await xone.settled(id), "last"), "saved");
  assert.equal(alive(), false);
});

test("a program that ignores SIGTERM is killed", confined, async () => {
  const [site, stop] = [siteIn(scratch()), new AbortController()];
  const { code } = await runAt(site, "trap '' TERM; echo; sleep 600", {
    signal: stop.signal,
    onOutput: () => stop.abort(),
  });
  assert.equal(code, 137);
});

test("no process outlives its turn, or a SIGKILL of the daemon", confined, async (t) => {
  const xone = await playConfined(t);
  const { start, alive, gone } = stubborn(xone.cue);
  const project = repository({ "xone.toml": checks(gone) });
  assert.equal((await xone.finish(project, script(start, "touch work"))).state, "done");

  await xone.add(project, script(start, xone.cue.hold("working")));
  await xone.cue.reached("working");
  assert.equal(alive(), true);
  await xone.kill("SIGKILL");
  await until(() => !alive(), "the agent's processes to end", 10_000);
});

test("a sandbox that fails is not taken for a failing check, and nothing runs without it", confined, async (t) => {
  const failing = `case "$*" in */check-*) echo 'bwrap: Out of mounts' >&2; exit 1;; esac; exec ${where("bwrap")} "$@"`;
  const xone = await playConfined(t, {}, bubblewrapThat(failing));
  const task = await xone.finish(repository({ "xone.toml": checks(xone.cue.note("ran")) }), script("touch work"));
  assert.deepEqual([task.reason.code, task.turns.length, xone.cue.read("ran")], ["check-unrunnable", 1, ""]);
  assert.match(task.evidence.checks[0].output, /The sandbox did not start: bwrap: Out of mounts/);
});

test(
  "a socket that goes while the sandbox starts does not stop a program, or cost it its input",
  confined,
  async (t) => {
    const site = siteIn(scratch());
    const socket = join(site.bounds.home, "passing.sock");
    const server = createServer();
    await once(server.listen(socket), "listening");
    t.after(() => server.close());
    t.mock.property(process, "env", {
      ...process.env,
      ...bubblewrapThat(`rm -f ${socket}; exec ${where("bwrap")} "$@"`),
    });
    const { code, output } = await runAt(site, "cat", { stdin: Readable.from(["the input"]) });
    assert.equal(code, 0);
    assert.match(output, /^bwrap: .*passing\.sock.*\nthe input$/);
  },
);

test("without a working sandbox, add refuses with the cause and both ways on", {
  skip: process.platform !== "linux",
}, async (t) => {
  const bare = scratch();
  for (const program of ["git", "sh"]) symlinkSync(where(program), join(bare, program));
  const cases = [
    [{ PATH: bare }, /bubblewrap is not installed/],
    [bubblewrapThat("echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1"), /forbids user namespaces/],
    [bubblewrapThat('until [ "$1" = --chdir ]; do shift; done; cd "$2"; shift 2; exec "$@"'), /let through a write/],
  ];
  const refuses = async ([env, cause]) => {
    const error = await (await playConfined(t, {}, env)).add(repository()).then(assert.fail, (error) => error);
    assert.match(error.message, cause);
    assert.match(error.data.next, /sudo .* bubblewrap.*sandbox = false/s);
  };
  await Promise.all(cases.map(refuses));
});

test("a fault names AppArmor where that is the cause, and the system's own installer", () => {
  const symptoms = {
    trouble: "bwrap: setting up uid map: Permission denied",
    platform: "linux",
    config: "config.toml",
  };
  assert.match(sandboxFault({ ...symptoms, installed: true, system: "", appArmor: true }).message, /AppArmor/);
  assert.match(sandboxFault({ ...symptoms, installed: false, system: "ID=fedora" }).next, /dnf install bubblewrap/);
});
