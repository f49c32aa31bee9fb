import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { commit, repository, scratch, writeFiles } from "../support/scratch.ts";
import { assertWorks, byHand, needs } from "./stage.ts";

const PACKAGE = { name: "@team/answer", version: "1.0.0" };

/** A private registry with one package. Returns the settings files that reach it. */
async function registry(t) {
  const folder = scratch();
  writeFiles(folder, { "package/package.json": JSON.stringify(PACKAGE), "package/index.js": "module.exports = 42" });
  await byHand(folder, "tar czf answer.tgz package");
  const tarball = readFileSync(join(folder, "answer.tgz"));
  const server = createServer(({ url, headers }, response) => {
    const integrity = `sha512-${createHash("sha512").update(tarball).digest("base64")}`;
    const dist = { tarball: `http://${headers.host}/@team/answer/-/answer-1.0.0.tgz`, integrity };
    const document = { ...PACKAGE, "dist-tags": { latest: "1.0.0" }, versions: { "1.0.0": { ...PACKAGE, dist } } };
    if (headers.authorization !== "Bearer hush") response.writeHead(401).end();
    else response.end(url.endsWith(".tgz") ? tarball : JSON.stringify(document));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const address = `//127.0.0.1:${server.address().port}/`;
  return {
    ".npmrc": `registry=http:${address}\n${address}:_authToken=hush\naudit=false\nupdate-notifier=false\n`,
    ".yarnrc.yml": `npmRegistryServer: http:${address}\nnpmAuthToken: hush\nunsafeHttpWhitelist: [127.0.0.1]\nenableTelemetry: false\nnpmMinimalAgeGate: 0\n`,
  };
}

const TEST = `
const assert = require("node:assert");
assert.equal(require("@team/answer"), 42);
for (const name of [".npmrc", ".yarnrc.yml"]) {
  assert.doesNotMatch(require("node:fs").readFileSync(process.env.HOME + "/" + name, "utf8"), /hush/);
}`;

/** A project commits its own copy of a current Yarn, and the `yarn` on PATH, which is 1.x, hands over to that. */
const PIN_YARN = `mkdir -p .yarn/releases; cp "$(command -v yarn4)" .yarn/releases/yarn.cjs
echo 'yarnPath: .yarn/releases/yarn.cjs' > .yarnrc.yml; printf '.pnp.*\\n.yarn/*\\n!.yarn/releases\\n' > .gitignore`;

for (const [program, tool = program, before = "true"] of [["npm"], ["pnpm"], ["yarn"], ["yarn4", "yarn", PIN_YARN]]) {
  test(
    `${program} installs from the person's private registry, and tests without its token`,
    needs(`${program} --version`),
    async (t) => {
      const [home, other, settings] = [scratch(), scratch(), await registry(t)];
      for (const folder of [home, other]) writeFiles(folder, settings);
      const manifest = { name: "app", scripts: { test: "node test.js" }, dependencies: { [PACKAGE.name]: "1.0.0" } };
      const files = { "package.json": JSON.stringify(manifest), "test.js": TEST, ".gitignore": "node_modules\n" };
      const project = repository({ ...files, "xone.toml": null });
      await byHand(project, `${before}; ${tool} install`, other);
      commit(project, {});
      await assertWorks(t, project, { home, check: `${tool} test` });
    },
  );
}
