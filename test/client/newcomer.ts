import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { UserConfig } from "../../daemon/config/user.ts";
import { scratch } from "../support/scratch.ts";
import { makeXone } from "../support/xone.ts";

export const KEY = "dummy_key_0123";

const TOOLS = ["git", "sh", "mkdir", "chmod", "cp", "sleep", "ps", "lsof"].flatMap((name) => {
  const path = execFileSync("sh", ["-c", `command -v ${name} || true`], { encoding: "utf8" }).trim();
  return path ? [[name, path]] : [];
});

/** An npm that leaves empty programs of these names, and keeps the manifest that it was given in HOME. */
export const npmLeaving = (...programs) =>
  `cp package.json ~/manifest.json; mkdir -p node_modules/.bin; cd node_modules/.bin
   for program in ${programs.join(" ")}; do echo > $program; chmod +x $program; done`;

/**
 * `makeXone` with a PATH of its own, so that no agent of the person who runs the tests is found. `programs` maps a
 * name to a shell script. There is no bubblewrap on that PATH.
 */
export function newcomer(t, { config, programs = {}, env = {} } = {}) {
  const bin = scratch();
  for (const [name, path] of TOOLS) symlinkSync(path, join(bin, name));
  const xone = makeXone(t, config, { PATH: bin, ...env });
  const read = (path) => (existsSync(path) ? readFileSync(path, "utf8") : null);
  Object.assign(xone, {
    configPath: join(xone.home, "config.toml"),
    keysPath: join(xone.home, "keys.env"),
    configText: () => read(xone.configPath),
    keysText: () => read(xone.keysPath),
    config: () => UserConfig.parse(parse(xone.configText().replace(/^\uFEFF/, ""))),
    inHome: (name) => read(join(xone.env.HOME, name)),
    /** With null, takes the program away. */
    provide(name, script) {
      rmSync(join(bin, name), { force: true });
      if (script !== null) writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    },
  });
  for (const [name, script] of Object.entries(programs)) xone.provide(name, script);
  return xone;
}
