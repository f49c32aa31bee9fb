import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { secretsOf } from "../../../daemon/agents/agents.ts";
import { UserConfig } from "../../../daemon/config/user.ts";
import { filterSettings } from "../../../daemon/process/sandbox/furnish.ts";
import { settingsFiles } from "../../../daemon/process/sandbox/tokens.ts";
import { noSandbox, runAt, siteIn } from "../../support/sandbox.ts";
import { cleanEnv, git, repository, scratch } from "../../support/scratch.ts";

const REGISTRIES = {
  PIP_INDEX_URL: "https://me:hunter@two@proxy.test/simple",
  GOPROXY: "https://open.test,https://bare-token@team.test,direct",
  npm_config_registry: "https://me:npm-password@team.test/@scope/",
};
const HTTPS_PROXY = "http://me:way-to-the-net@proxy.test:3128";
const PRINT = 'echo "$PIP_INDEX_URL $GOPROXY $npm_config_registry $HTTPS_PROXY"';
const WHOLE = `${Object.values(REGISTRIES).join(" ")} ${HTTPS_PROXY}\n`;

for (const sandbox of [false, true]) {
  const name = `the login in a registry's variable reaches setup alone, ${sandbox ? "in" : "without"} the sandbox`;
  test(name, { skip: sandbox && noSandbox }, async () => {
    const at = (config) => siteIn(scratch(), { sandbox, ...config }, { ...REGISTRIES, HTTPS_PROXY });
    const bare = "https://proxy.test/simple https://open.test,https://team.test,direct https://team.test/@scope/";
    assert.equal((await runAt(at({}), PRINT)).output, `${bare} ${HTTPS_PROXY}\n`);
    assert.equal((await runAt(at({}), PRINT, { installs: true })).output, WHOLE);
    assert.equal((await runAt(at({ pass_env: Object.keys(REGISTRIES) }), PRINT)).output, WHOLE);
  });
}

test("a password in the address of a registry or a proxy is a known secret", (t) => {
  const { env } = process;
  process.env = { ...cleanEnv(), ...REGISTRIES, HTTPS_PROXY };
  t.after(() => {
    process.env = env;
  });
  assert.deepEqual(secretsOf(UserConfig.parse({})), ["hunter@two", "bare-token", "npm-password", "way-to-the-net"]);
});

test("a registry's login is kept from agents in Go's settings too, and where its host is called proxy", () => {
  for (const [name, text, bare] of [
    [".config/go/env", "GOPROXY=https://me:secret@team.test", "GOPROXY=https://team.test"],
    [".config/pip/pip.conf", "index-url = https://me:secret@proxy.test", "index-url = https://proxy.test"],
    [".yarnrc.yml", `httpsProxy: "${HTTPS_PROXY}"`, `httpsProxy: "${HTTPS_PROXY}"`],
  ]) {
    const seen = (installing) =>
      settingsFiles({ home: "/h", repository: [] }, {}, installing)
        .find(({ path }) => path === `/h/${name}`)
        .filter(text);
    assert.deepEqual([seen(null), seen({ projectSettings: "" })], [bare, text]);
  }
});

test("the token in a remote's address is kept from children, wherever the git directory lies, and in submodules", () => {
  const gitDir = join(scratch(), "apart");
  const project = repository({ config: "token = not git's" }, { init: [`--separate-git-dir=${gitDir}`] });
  git(project, "submodule", "add", "-q", repository(), "libs/inner");
  for (const folder of [project, join(project, "libs/inner")]) {
    git(folder, "config", "remote.origin.url", "https://me:secret@team.test/a.git");
  }
  const site = siteIn(scratch());
  const copies = filterSettings({ ...site, bounds: { ...site.bounds, repository: [project, gitDir] } }, true);
  assert.deepEqual(
    copies.map(({ path }) => path),
    [join(gitDir, "config"), join(gitDir, "modules/libs/inner/config")],
  );
  for (const { source } of copies) assert.match(readFileSync(source, "utf8"), /url = https:\/\/team\.test/);
});
