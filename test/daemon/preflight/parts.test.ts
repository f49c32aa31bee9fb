import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { test } from "node:test";
import { checkIdentity } from "../../../daemon/doctor/project.ts";
import { findRepository } from "../../../daemon/git/repository.ts";
import { estimate } from "../../../daemon/preflight/estimate.ts";
import { readPmset, readSupplies } from "../../../daemon/preflight/machine.ts";
import { checkSigning } from "../../../daemon/preflight/signing.ts";
import { Standstill } from "../../../daemon/preflight/standstill.ts";
import { isAlive, signals } from "../../support/play.ts";
import { git, repository, scratch, writeFiles } from "../../support/scratch.ts";

test("the want of a git identity is a fault where tasks land by themselves", async () => {
  const folder = repository();
  const { repository: found } = await findRepository(folder);
  const statuses = async (config) => (await checkIdentity({ repository: found, config }, "app")).map((f) => f.status);
  git(folder, "config", "user.email", "t@example.com");
  git(folder, "config", "user.name", "");
  assert.deepEqual([await statuses({}), await statuses({ auto_land: true })], [["warning"], ["fault"]]);
  git(folder, "config", "user.name", "T");
  assert.deepEqual(await statuses({ auto_land: true }), []);
});

test("signing is tried under a deadline, and leaves the repository as it was", async () => {
  const [folder, signer, cue] = [repository(), join(scratch(), "signer"), signals()];
  const settings = {
    "user.name": "T",
    "user.email": "t@example.com",
    "gpg.format": "openpgp",
    "gpg.program": signer,
    "gpg.openpgp.program": signer,
  };
  for (const setting of Object.entries({ ...settings, "commit.gpgSign": "false" })) git(folder, "config", ...setting);
  const { repository: found } = await findRepository(folder);
  const tryWith = async (code, limitMs, config = {}) => {
    writeFileSync(signer, `#!/bin/sh\ncat > /dev/null\n${code}\n`, { mode: 0o755 });
    return (await checkSigning({ repository: found, config }, "app", { limitMs }))
      .map(({ status, message }) => `${status} ${message}`)
      .join();
  };
  assert.equal(await tryWith("exit 1"), "");

  git(folder, "config", "commit.gpgSign", "true");
  const files = () => readdirSync(folder, { recursive: true }).sort();
  const before = files();
  assert.match(await tryWith("printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo signature"), /^ok/);
  assert.match(await tryWith("exit 2"), /^warning Commits cannot be signed.*failed to sign/);
  assert.match(await tryWith("exit 2", undefined, { auto_land: true }), /^fault/);
  assert.match(await tryWith(`${cue.note("pid", "$$")}; exec sleep 600`, 1500), /^warning .*waiting at a prompt/);
  assert.equal(cue.lines("pid").some(isAlive), false);
  assert.deepEqual(files(), before);
});

test("the machine's battery counts, and a mouse's does not", async () => {
  const folder = scratch();
  writeFiles(folder, {
    "AC/online": "1\n",
    "BAT0/status": "Charging\n",
    "mouse/status": "Discharging\n",
    "mouse/scope": "Device\n",
  });
  assert.equal(await readSupplies(folder), null);
  writeFiles(folder, { "BAT0/status": "Discharging\n", "BAT0/capacity": "41\n" });
  assert.deepEqual(await readSupplies(folder), { percent: "41" });
  const battery = " -InternalBattery-0 (id=1)\t87%; discharging; 4:10 remaining present: true\n";
  assert.deepEqual(readPmset(`Now drawing from 'Battery Power'\n${battery}`), { percent: "87" });
  assert.equal(readPmset("Now drawing from 'AC Power'\n"), null);
});

test("the estimate follows slots, parallel, chains, start times, working hours and each project's past", () => {
  const [HOUR, now] = [3_600_000, new Date(2031, 0, 10, 18).getTime()];
  const past = [1, 1, 1, 1, 2, 2, 2].map((projectId) => ({ projectId, ms: projectId * HOUR }));
  const hoursFor = (jobs, night) => {
    const whole = jobs.map((job, n) => ({
      id: n + 1,
      projectId: 1,
      after: null,
      readyAt: now,
      startedAt: null,
      ...job,
    }));
    const { finishAt } = estimate(whole, { now, concurrency: 2, parallelOf: () => 1, past, ...night });
    return finishAt && (Date.parse(finishAt) - now) / HOUR;
  };
  const wide = { parallelOf: () => 9 };
  assert.equal(hoursFor([{}, {}, {}]), 3);
  assert.equal(hoursFor([{}, {}, {}], wide), 2);
  assert.equal(hoursFor([{}, {}, { projectId: 2 }, { projectId: 3 }]), 3);
  assert.equal(hoursFor([{ after: 2 }, { after: 3 }, {}], wide), 3);
  assert.equal(hoursFor([{ readyAt: now + 5 * HOUR }, {}, {}, { after: 1 }]), 7);
  assert.equal(hoursFor([{}, { startedAt: now - HOUR / 2 }]), 1.5);
  assert.equal(hoursFor([{}, {}], { hours: { from: 22 * 60, to: 23 * 60 } }), 29);
  assert.equal(hoursFor([{}], { past: [] }), null);
});

test("a person who walks away from a question holds the queue for 15 minutes, and no longer", (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const queue = { standstills: new Set(), conditionsChanged() {} };
  const standstill = new Standstill(queue);
  standstill.lingerFor(new PassThrough());
  standstill.endUnlessLingering();
  t.mock.timers.tick(14 * 60_000);
  assert.equal(queue.standstills.size, 1);
  t.mock.timers.tick(60_000);
  assert.equal(queue.standstills.size, 0);
});
