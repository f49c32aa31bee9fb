import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { git, repository } from "../support/scratch.ts";
import { shell } from "../support/xone.ts";
import { KEY, newcomer } from "./newcomer.ts";
import { json } from "./run.ts";

const config = { agents: { script: shell("echo tried >> ~/trials") } };
const statuses = (findings) => findings.map(({ subject, status }) => `${subject} ${status}`).join(", ");

function identify(project) {
  git(project, "config", "user.name", "Test");
  git(project, "config", "user.email", "test@example.com");
}

test("doctor passes a sound set-up, and tries the agent unless told not to", async (t) => {
  const xone = newcomer(t, { config });
  const cwd = repository();
  git(cwd, "config", "user.useConfigOnly", "true");
  assert.match((await xone.cli(["doctor", "--no-trial"], { cwd })).stdout, /^! landing .*user\.name/m);
  identify(cwd);
  assert.equal((await xone.cli(["doctor", "--no-trial"], { cwd })).code, 0);
  assert.equal(xone.inHome("trials"), null);
  assert.equal(
    statuses(await json(xone, ["doctor"], { cwd })),
    "daemon ok, git ok, config ok, keys skipped, sandbox warning, agent script ok, project ok, set-up skipped, check ok",
  );
  assert.equal(xone.inHome("trials"), "tried\n");
});

test("doctor looks at the daemon's PATH and not the shell's, and gives each fault a fix", async (t) => {
  const xone = await newcomer(t, { config: { agents: { mine: { kind: "command", command: ["my-agent"] } } } }).start();
  const env = { PATH: newcomer(t, { programs: { cargo: "", "my-agent": "" } }).env.PATH };
  const cwd = repository({ "xone.toml": 'setup = "cargo fetch"\nchecks = ["sh check.sh"]' });
  identify(cwd);
  const { code, stdout } = await xone.cli(["doctor"], { cwd, env });
  assert.equal(code, 1);
  assert.match(stdout, /^✗ agent mine .*my-agent\.\n +Next: .*xonectl shutdown/m);
  assert.match(stdout, /^✗ set-up .*PATH: cargo\.\n +Next: .*\n✓ check +sh check\.sh\n\nFound 2 faults\.\n$/m);

  xone.provide("git", null);
  assert.match(statuses(await json(xone, ["doctor", "--project", cwd])), /git fault.*project skipped$/);
});

test("when the daemon cannot start, doctor names every cause and still checks the rest", async (t) => {
  const xone = newcomer(t, { config: "concurency = 2\n" });
  writeFileSync(xone.keysPath, `${KEY}-pasted\n`, { mode: 0o600 });
  const findings = await json(xone, ["doctor", "--project", xone.env.HOME]);
  assert.match(
    statuses(findings),
    /^daemon skipped, git ok, config fault, keys fault, .*agents skipped, project fault$/,
  );
  assert.match(findings[2].message, /"concurency"/);
  assert.equal(JSON.stringify(findings).includes(KEY), false);
});

test("where no daemon may be started, doctor makes the same checks without one", async (t) => {
  const xone = newcomer(t, { config, env: { XONE_NO_START: "1" } });
  assert.match(statuses(await json(xone, ["doctor"])), /^daemon skipped, .*agent script ok$/);
  assert.equal(existsSync(xone.socket), false);
});
