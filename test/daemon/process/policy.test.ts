import assert from "node:assert/strict";
import { test } from "node:test";
import { policyOf, ruleAt } from "../../../daemon/process/sandbox/policy.ts";
import { seatbeltArguments } from "../../../daemon/process/sandbox/seatbelt.ts";
import { settingsFiles } from "../../../daemon/process/sandbox/tokens.ts";

const found = (origin, access, path, more = {}) => ({ origin, access, path, folder: true, links: [], ...more });

test("/run is hidden, but for the resolver and the symlinks by which programs are found", () => {
  const shim = { path: "/run/user/1/shells/7", target: "/opt/node" };
  const { rules, links } = policyOf([
    found("system", "none", "/run"),
    found("needed", "read", "/run/resolver/resolv.conf", { folder: false }),
    found("needed", "read", "/opt/node/bin", { links: [shim] }),
  ]);
  const access = (path) => ruleAt(rules, path).access;
  assert.deepEqual(["/run/resolver/resolv.conf", "/run/resolver/a", "/run/user/1/bus"].map(access), [
    "read",
    "none",
    "none",
  ]);
  assert.deepEqual(links, [shim]);
});

test("the Seatbelt profile denies by default, follows the policy's order, and holds no path itself", () => {
  const state = '/Users/me/") (allow default';
  const [flag, profile, ...parameters] = seatbeltArguments(
    policyOf([
      found("task", "write", `${state}/workspace`),
      found("xone", "none", state),
      found("secret", "read", "/Users/me/.npmrc", { source: "/copy", folder: false }),
    ]),
  );
  assert.equal(flag, "-p");
  assert.match(profile, /^\(version 1\)\n\(deny default\)\n/);
  assert.doesNotMatch(profile, /Users|allow default/);
  assert.equal(profile.split("(").length, profile.split(")").length);

  const values = Object.fromEntries(parameters.map((parameter) => /^-D(\w+)=(.*)/.exec(parameter).slice(1)));
  const lines = [...profile.matchAll(/^\((allow|deny) (.*) \(subpath \(param "(\w+)"\)\)\)$/gm)];
  const allows = (path) =>
    ["file-read*", "file-write*", "network-outbound"].map(
      (operation) =>
        lines.findLast(([, , named, name]) => named.includes(operation) && path.startsWith(values[name]))[1],
    );
  assert.deepEqual(allows(`${state}/workspace/a`), ["allow", "allow", "allow"]);
  assert.deepEqual(allows(`${state}/xone.sock`), ["deny", "deny", "deny"]);
  assert.deepEqual(allows("/Users/me/.npmrc"), ["deny", "deny", "deny"]);
});

test("only setup gets a token, and only that of a private registry which the settings name", () => {
  const seen = (name, text, installing) =>
    settingsFiles({ home: "/h", repository: [] }, {}, installing)
      .find(({ path }) => path === `/h/${name}`)
      .filter(text);
  const files = {
    ".npmrc": [
      "registry=https://npmjs.test/\n@team:registry=https://team.test/npm/\nproxy=http://me:pass@proxy.test",
      "//npmjs.test/:_authToken=publish\n//unused.test/:_password=publish",
      "//team.test/npm/:_authToken=install\n//project.test/:_authToken=install",
    ],
    ".yarnrc.yml": ["npmScopes:\n  team:", "npmAuthToken: publish", "    npmAuthToken: install"],
    ".cargo/credentials.toml": ["[registry]", 'token = "publish"', '[registries.team]\ntoken = "install"'],
  };
  const setup = { projectSettings: "@app:registry=https://project.test/" };
  for (const [name, [settings, publish, install]] of Object.entries(files)) {
    const text = [settings, publish, install].join("\n");
    assert.equal(seen(name, text, setup), `${settings}\n${install}`);
    assert.ok(seen(name, text, null).startsWith(settings));
    assert.doesNotMatch(seen(name, text, null), /publish|install/);
  }
});
