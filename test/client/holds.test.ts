import assert from "node:assert/strict";
import { test } from "node:test";
import { httpError, scriptedModel } from "../support/model.ts";
import { repository } from "../support/scratch.ts";
import { newcomer } from "./newcomer.ts";

test("a hold on many tasks is told once by wait, ls, status and agent, with its next step", async (t) => {
  const model = await scriptedModel(t, httpError(401));
  const xone = await newcomer(t, { config: { agents: { local: model.agent() } } }).start();
  const project = repository();
  for (let added = 0; added < 5; added++) await xone.add(project);

  const waited = await xone.cli(["wait", "--all"]);
  assert.equal(waited.code, 4);
  assert.match(waited.stdout, /^5 tasks are queued: 1, 2, 3, 4, 5\n.*HTTP 401.*xonectl resume\n$/);
  for (const verb of ["ls", "status", "agent"]) {
    const { stdout, stderr } = await xone.cli([verb]);
    assert.equal((stdout + stderr).match(/HTTP 401/g).length, 1, verb);
    assert.match(stdout + stderr, /! Hold: login · 5 tasks · until you act\n.*xonectl resume/);
  }
});
