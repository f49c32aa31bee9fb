import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { checks, script } from "../../support/play.ts";
import { git, repository } from "../../support/scratch.ts";

/** Fails on a tree that has both `left` and `right`, or `red`. */
export const CHECK = "! test -e left -a -e right && ! test -e red";

/** A repository whose owner git knows. `toml` is added to its xone.toml. */
export function owned({ check = CHECK, toml = "", files = {} } = {}) {
  const project = repository({ "shared.txt": "one\n", "xone.toml": checks(check) + toml, ...files });
  git(project, "config", "user.name", "Owner");
  git(project, "config", "user.email", "owner@example.com");
  return project;
}

export function executable(path, code) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${code}\n`, { mode: 0o755 });
  return path;
}

export const hook = (project, name, code) => executable(join(project, ".git/hooks", name), code);

/** Has git sign with a program that runs `code` first. */
export function signWith(project, code) {
  const signature = "-----BEGIN PGP SIGNATURE-----\\n\\nmade up\\n-----END PGP SIGNATURE-----\\n";
  const sign = `cat >/dev/null; ${code}; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; printf -- '${signature}'`;
  git(project, "config", "gpg.program", executable(join(project, ".git/signer"), sign));
  git(project, "config", "commit.gpgSign", "true");
}

/** Runs one task for each piece of shell code, to its end, and returns their ids. */
export async function finishAll(xone, project, ...codes) {
  const ids = [];
  for (const code of codes) ids.push((await xone.add(project, script(code), { title: `Work ${ids.length + 1}` })).id);
  for (const id of ids) await xone.settled(id);
  return ids;
}

export const land = (xone, ...ids) => xone.call("task.land", { ids });
export const stackOf = async (xone, project) => (await xone.call("stack.get", { project, wait: true }))[0];
export const tipOf = (project) => git(project, "rev-parse", "main");
export const filesOn = (project) => git(project, "ls-tree", "-r", "--name-only", "main").split("\n");
export const idsOf = (tasks) => tasks.map(({ id }) => id);
export const causes = ({ left }) => left.map(({ id, code, sentBack }) => [id, code, sentBack]);

/** All that is the person's: files, index entries, stash, branches and config. */
export function belongings(project) {
  const names = readdirSync(project, { recursive: true }).filter((name) => !/^\.git(\/|$)/.test(name));
  const files = names.filter((name) => statSync(join(project, name)).isFile());
  return {
    files: Object.fromEntries(files.map((name) => [name, readFileSync(join(project, name), "latin1")])),
    index: git(project, "ls-files", "--stage").split("\n"),
    refs: git(project, "for-each-ref", "refs/heads/*", "refs/stash"),
    config: readFileSync(join(project, ".git/config"), "utf8"),
  };
}
