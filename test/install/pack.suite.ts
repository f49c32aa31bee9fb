import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { connectMcp } from "../support/mcp.ts";
import { call, say, scriptedModel } from "../support/model.ts";
import { noSandbox } from "../support/sandbox.ts";
import { git, repository, scratch } from "../support/scratch.ts";
import { makeXone, run } from "../support/xone.ts";

const checkout = fileURLToPath(new URL("../..", import.meta.url));
const prefix = scratch();
const installed = join(prefix, "lib/node_modules/xone");
const xonectl = join(prefix, "bin/xonectl");

async function succeed(command, options) {
  const { code, stdout, stderr } = await run(command, options);
  assert.equal(code, 0, `${command.join(" ")}\n${stdout}${stderr}`);
  return stdout;
}

before(async () => {
  const packs = scratch();
  await succeed(["npm", "pack", "--pack-destination", packs], { cwd: checkout });
  // The command of docs/getting-started.md.
  const options = ["--global", "--prefix", prefix, "--ignore-scripts"];
  await succeed(["npm", "install", ...options, `./${readdirSync(packs)[0]}`], { cwd: packs });
});

test("the installed copy takes a task from a file to its target, in the sandbox", { skip: noSandbox }, async (t) => {
  const model = await scriptedModel(t, [call("bash", { command: "echo hello > greeting" }), say("I wrote it.")]);
  const xone = makeXone(t, { sandbox: true, agents: { local: model.agent() } });
  const project = repository({ "xone.toml": 'checks = ["grep hello greeting"]\n' });
  git(project, "config", "user.name", "Test");
  git(project, "config", "user.email", "test@example.com");
  const verb = (args, stdin) => succeed([xonectl, ...args], { cwd: project, env: xone.env, stdin });

  await verb(["add", "--file", "-"], "## Write a greeting\n");
  const [task] = JSON.parse(await verb(["wait", "1", "--json"]));
  assert.deepEqual([task.state, task.evidence.verdict, task.caveats], ["done", "pass", []]);
  await verb(["land", "1"]);
  assert.equal(readFileSync(join(project, "greeting"), "utf8"), "hello\n");

  const mcp = await connectMcp(t, xone, project, { program: xonectl });
  assert.match(await mcp.text("get_diff", { id: 1 }), /\+hello/);
});

test("the installed copy serves the board", async (t) => {
  const web = spawn(xonectl, ["web", "--no-open"], { env: makeXone(t, {}).env });
  t.after(() => web.kill());
  const [address] = await Promise.race([once(createInterface(web.stdout), "line"), once(web, "exit")]);
  for (const path of ["/", "/board.js", "/board.css", "/board.woff2"]) {
    assert.equal((await fetch(new URL(path, address))).status, 200, path);
  }
});

test("the package brings no library that it has bundled, and carries their licences", () => {
  assert.ok(!readdirSync(join(installed, "node_modules")).includes("zod"));
  const licences = readFileSync(join(installed, "dist/LICENSES.txt"), "utf8");
  for (const name of ["zod", "commander", "ws", "preact", "@fontsource-variable/inter"]) {
    assert.match(licences, new RegExp(`^== ${name} \\d`, "m"));
  }
});
