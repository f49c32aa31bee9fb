import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { belongings, idsOf, land, owned } from "../daemon/landing/stage.ts";
import { fileOn, play, script, signals } from "../support/play.ts";
import { git, repository, scratch, until } from "../support/scratch.ts";
import { makeXone, shell } from "../support/xone.ts";

const cpuTicks = (pid) =>
  readFileSync(`/proc/${pid}/stat`, "utf8")
    .split(" ")
    .slice(13, 15)
    .reduce((sum, ticks) => sum + Number(ticks), 0);

const mountedDisks = [];
process.prependListener("exit", () => mountedDisks.map((disk) => execFileSync("umount", ["-l", disk])));

/** Returns the directory of a new 16 MB file system, or skips the test `t` and returns null. */
function mountSmallDisk(t) {
  const disk = scratch();
  if (spawnSync("mount", ["-t", "tmpfs", "-o", "size=16m", "xone-test", disk]).status !== 0) {
    t.skip("mounting a small disk needs root");
    return null;
  }
  mountedDisks.push(disk);
  return disk;
}

for (const stage of ["turn", "gate"]) {
  test(`a disk that fills during the ${stage} holds the queue with one notice, burns no CPU, and recovers with room`, async (t) => {
    const disk = mountSmallDisk(t);
    if (!disk) return;
    const cue = signals();
    const wait = (name) => (name === stage ? cue.hold(name) : "true");
    const xone = makeXone(
      t,
      { resumes: 0, repairs: 0, concurrency: 1, agents: { a: shell(`echo $XONE_TURN >> kept; ${wait("turn")}`) } },
      {},
      disk,
    );
    const check = `${wait("gate")}; echo output > output`;
    const project = repository({ "xone.toml": `checks = ['${check}']` }, { folder: join(disk, "project") });
    await xone.start();
    await xone.add(project);
    await xone.add(project);
    await cue.reached(stage);

    spawnSync("sh", ["-c", `cat /dev/zero > ${disk}/filler`]);
    cue.release(stage);
    const { holds } = await until(() => xone.call("daemon.status").then((status) => status.slots.used === 0 && status));
    assert.deepEqual(
      holds.map(({ code }) => code),
      ["disk"],
    );
    const before = cpuTicks(xone.process.pid);
    await delay(3000);
    assert.ok(cpuTicks(xone.process.pid) - before < 15);

    rmSync(join(disk, "filler"));
    for (const id of [1, 2]) {
      const task = await xone.settled(id);
      assert.deepEqual([task.state, fileOn(task, "kept").at(0)], ["done", "1"]);
    }
    assert.equal(xone.log.match(/disk is full/g).length, 1);
  });
}

const FILL_DISK = "cat /dev/zero >> run.log";
const agentEndings = {
  exits: `${FILL_DISK}; false`,
  "goes on writing": `while :; do ${FILL_DISK} 2> /dev/null; touch $READY; sleep 0.01; done`,
};

for (const [name, fillDisk] of Object.entries(agentEndings)) {
  for (const command of ["stop", "discard"]) {
    test(`after an agent fills the disk with an ignored file and ${name}, ${command} and gc free the space`, async (t) => {
      const disk = mountSmallDisk(t);
      if (!disk) return;
      const cue = signals();
      const work = `echo kept > a; [ $XONE_TASK != 1 ] || { READY=${cue.file("full.reached")}; ${fillDisk}; }`;
      const xone = await makeXone(t, { concurrency: 1, agents: { a: shell(work) } }, {}, disk).start();
      const project = repository({ ".gitignore": "*.log\n" }, { folder: join(disk, "project") });
      await xone.call("queue.pause");
      for (const _ of [1, 2]) await xone.add(project);
      await xone.call("queue.resume");
      if (name === "exits")
        await xone.when(2, ({ waiting }) => /run\.log \(\d+ MB\).*xonectl gc/.test(waiting?.message));
      else await cue.reached("full");

      const result = await xone.cli([command, 1]);
      assert.equal(result.code, 0, result.stderr);
      if (command === "stop") assert.match((await xone.get(1)).reason.message, /run\.log/);
      await until(async () => (await xone.call("daemon.status")).slots.used === 0);
      assert.match((await xone.cli(["gc", "--yes"], { env: { COLUMNS: "200" } })).stdout, /run\.log/);

      assert.equal((await xone.settled(2)).state, "done");
      assert.equal(fileOn(await xone.when(1, ({ turns }) => turns.length > 0), "a"), "kept");
    });
  }
}

test("a landing that fills the checkout's disk changes nothing, and succeeds once there is room", async (t) => {
  const disk = mountSmallDisk(t);
  if (!disk) return;
  const xone = await play(t);
  const project = join(disk, "project");
  git(
    disk,
    "clone",
    "-q",
    "-c",
    "user.name=Owner",
    "-c",
    "user.email=owner@example.com",
    owned({ files: { a: "old", z: "old" } }),
    project,
  );
  const { id } = await xone.finish(project, script("echo new | tee a z", "yes | head -c 8000000 > large"));
  await xone.call("stack.get", { wait: true });
  execFileSync("sh", ["-c", `head -c 12000000 /dev/zero > ${disk}/filler`]);
  const before = belongings(project);
  const { left } = await land(xone, id);
  assert.deepEqual([left[0].code, belongings(project)], ["fault", before]);
  rmSync(join(disk, "filler"));
  assert.deepEqual([idsOf((await land(xone, id)).landed), git(project, "status", "--porcelain")], [[id], ""]);
});
