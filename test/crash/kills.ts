import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { createRandom } from "../support/random.ts";
import { cleanEnv, scratch, until } from "../support/scratch.ts";
import { makeXone, XONED } from "../support/xone.ts";
import { crashAgents } from "./agents.ts";
import { checkInvariants } from "./invariants.ts";
import { LANDING_STEPS, STEPS, survivors, tripwire } from "./killer.ts";
import { makeProjects, removeLocks } from "./target.ts";
import { isUnderWay, Workload } from "./workload.ts";

/**
 * Kills one state directory's daemon `kills` times, checking after each restart. Adds to `tally` what was done.
 * `seed` fixes the choices. Where a kill falls also depends on timing, so a run does not repeat exactly.
 */
export async function killRepeatedly(t, { seed, kills, tally }) {
  const [random, ledger, wire] = [createRandom(seed), scratch(), tripwire()];
  const count = (what, by = 1) => tally.set(what, (tally.get(what) ?? 0) + by);
  let life = 0;
  const agents = await crashAgents(t, ledger, () => life);
  const xone = makeXone(t, undefined, { PATH: `${wire.folder}:${cleanEnv().PATH}` });
  const projects = makeProjects();
  const workload = new Workload(xone, projects, random);
  const isDead = () => xone.process.signalCode !== null || xone.process.exitCode !== null;

  const nextLife = () => {
    xone.env.LIFE = String(++life);
    const sandbox = random.next() < 0.4;
    xone.configure({
      agent: "program",
      concurrency: 3,
      resumes: 3,
      pass_env: ["LIFE"],
      sandbox,
      sandbox_writable: [ledger],
      agents,
    });
  };
  const restart = async () => {
    nextLife();
    xone.log = "";
    await xone.start();
    await checkInvariants({ xone, workload, ledger, life }).catch((error) => {
      throw new Error(`In life ${life}: ${error.message}\n${xone.log}`, { cause: error });
    });
  };

  /** Returns where it was killed. A step that does not come in time gives way to a kill at once. */
  const workUntilKilled = async (step) => {
    if (step) wire.arm(step);
    const timer = setTimeout(() => xone.process.kill("SIGKILL"), step ? 4000 : random.next() * 900);
    while (!isDead()) {
      await workload.step(LANDING_STEPS.includes(step)).catch((error) => {
        if (error.data) throw error;
      });
      await delay(random.next() * 80);
    }
    clearTimeout(timer);
    await workload.settle();
    assert.equal(xone.process.signalCode, "SIGKILL", xone.log);
    return step && wire.disarm() ? step : "at a random moment";
  };

  const killDuringRecovery = async () => {
    nextLife();
    wire.arm(random.pick(STEPS));
    const daemon = spawn(process.execPath, [XONED], { env: xone.env, stdio: "ignore" });
    const timer = setTimeout(() => daemon.kill("SIGKILL"), 100 + random.next() * 400);
    assert.equal((await once(daemon, "exit"))[1], "SIGKILL");
    clearTimeout(timer);
    wire.disarm();
    return "while starting";
  };

  for (let kill = 0; kill < kills; kill++) {
    const early = kill % 8 === 7;
    if (!early) await restart();
    const step = kill % 2 === 0 ? STEPS[(seed + kill / 2) % STEPS.length] : null;
    count(`killed ${await (early ? killDuringRecovery() : workUntilKilled(step))}`);
    // As a service manager does, or a power cut.
    if (random.next() < 0.3) {
      for (const pid of survivors(xone, life + 1)) endQuietly(pid);
      for (const project of projects) removeLocks(project);
    }
  }

  await restart();
  await until(async () => {
    const { slots } = await xone.call("daemon.status");
    return slots.used === 0 && !(await xone.call("task.list", {})).some(isUnderWay);
  });
  await xone.kill("SIGTERM");
  await restart();
  for (const [verb, times] of Object.entries(workload.counts)) count(`acknowledged ${verb}`, times);
}

function endQuietly(pid) {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has ended by itself.
  }
}
