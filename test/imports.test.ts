import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));

/** Every import in the source, as paths from the top of the project or as package names. */
const imports = ["daemon", "client", "shared"]
  .flatMap((top) => readdirSync(join(root, top), { recursive: true }).map((path) => join(top, path)))
  .filter((file) => /\.tsx?$/.test(file))
  .flatMap((file) =>
    [
      ...readFileSync(join(root, file), "utf8").matchAll(
        /(?:^(?:import|export) (type )?[^;]*?from |^import |import\()"([^"]+)"/gm,
      ),
    ].map(([, type, name]) => ({
      file,
      typeOnly: Boolean(type),
      name: name.startsWith(".") ? join(dirname(file), name) : name,
    })),
  );

function assertNone(from, to, { types = true } = {}) {
  const own = imports.filter(({ file }) => from.test(file));
  assert.ok(own.length > 0, `No file matches ${from}`);
  assert.deepEqual(
    own.filter(({ name, typeOnly }) => to.test(name) && (types || !typeOnly)),
    [],
  );
}

test("daemon and client import shared, and never each other", () => {
  assertNone(/^daemon\//, /^(client|test)\//);
  assertNone(/^client\//, /^(daemon|test)\//);
  assertNone(/^shared\//, /^(daemon|client|test)\//);
});

test("only the store opens the database, and only the daemon touches git", () => {
  assertNone(/^(?!daemon\/store\/)/, /^better-sqlite3/);
  assertNone(/^(?!daemon\/git\/)/, /^isomorphic-git/);
});

test("the daemon starts children in one place", () => {
  assertNone(/^daemon\/(?!process\/)/, /child_process$/);
});

test("a task flows one way: nothing below the runner knows the store, the runner or the server", () => {
  assertNone(
    /^daemon\/(agents|gate|git|workspace|project|process|files|config)\//,
    /^daemon\/(store|queue|runner|rpc)\//,
    { types: false },
  );
  assertNone(/^daemon\/store\//, /^daemon\/(?!store\/)/);
  assertNone(/^daemon\/queue\//, /^daemon\/(runner|rpc)\//);
  assertNone(/^daemon\/runner\//, /^daemon\/rpc\//);
});

test("an attempt never gets the store itself", () => {
  const attempt = /^daemon\/runner\/(attempt|turn|save|checkpoints|gating|work|requests|endings|ports)\.ts/;
  assertNone(attempt, /^daemon\/(store\/(store|database)|queue\/queue)\.ts/);
});

test("the page imports nothing of Node, the terminal or the bridge", () => {
  assertNone(/^client\/web\/page\//, /^(node:|client\/(cli|web\/bridge)\/)/);
});

test("the CLI's bundle holds no zod, and nothing of the board", async () => {
  const options = {
    absWorkingDir: root,
    bundle: true,
    platform: "node",
    write: false,
    metafile: true,
    logLevel: "silent",
  };
  const inputs = Object.keys((await build({ ...options, entryPoints: ["client/cli/main.ts"] })).metafile.inputs);
  assert.ok(inputs.some((path) => path.includes("commander")));
  assert.deepEqual(
    inputs.filter((path) => /node_modules\/(zod|ws|open|preact)\/|^client\/web\//.test(path)),
    [],
  );
});
