import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, readlinkSync, rmSync } from "node:fs";
import { join } from "node:path";
import { cleanEnv, git, scratch, writeFiles } from "../support/scratch.ts";

const SETUP = "mkdir -p generated && cp schema.txt generated/client";
const CHECK = [
  "grep -q name generated/client",
  "! test -e red",
  "! test -e left -a -e right",
  "! grep -qs header secret.dat",
  "! grep -qs bad local.cfg",
  "git rev-parse -q --verify origin/main",
].join(" && ");

/** The filter is not idempotent, and reads its key from the git directory, as git-crypt does. */
const SETTINGS = {
  "user.name": "Owner",
  "user.email": "owner@example.com",
  "filter.cipher.clean": 'cat "$(git rev-parse --git-dir)/key" -',
  "filter.cipher.smudge": '{ [ -z "$GIT_REFLOG_ACTION" ] || [ ! -e .git/broken ]; } && sed 1d',
  "filter.cipher.required": "true",
};

export const listLines = (text) => text.split("\n").filter(Boolean);

/** Runs shell `code` in `directory`, and returns whether it succeeded. */
export function runShell(directory, code) {
  const env = { ...cleanEnv(), GIT_EDITOR: "true" };
  return spawnSync("sh", ["-c", code], { cwd: directory, env, stdio: "ignore" }).status === 0;
}

/** Clones `source` with plain git, configures it as the user's checkout is, and checks out `revision` as `branch`. */
export function cloneRepository(source, revision, branch, library) {
  const destination = join(scratch(), "clone");
  const settings = Object.entries(SETTINGS).flatMap(([key, value]) => ["-c", `${key}=${value}`]);
  git(source, "clone", "-q", "--shared", "--no-checkout", "--template=", ...settings, source, destination);
  writeFiles(destination, { ".git/key": "header\n" });
  git(destination, "checkout", "-qf", "-B", branch, revision);
  // This fails if `git add -A` has staged the directory of a removed submodule again, which leaves it without a URL.
  if (library) runShell(destination, "git -c protocol.file.allow=always submodule update -q --init");
  return destination;
}

/** Creates the upstream repository that every user's checkout is cloned from. With `library`, it has that submodule. */
export function createUpstream(library) {
  const upstream = join(scratch(), "upstream");
  git(scratch(), "init", "-qb", "main", upstream);
  for (const setting of Object.entries(SETTINGS)) git(upstream, "config", ...setting);
  writeFiles(upstream, {
    ".git/key": "header\n",
    ".gitattributes": "*.dat filter=cipher\n*.bat eol=crlf\nlog.txt merge=union\n",
    ".gitignore": "generated/\nbuild/\n*.log\nlocal.cfg\n",
    "xone.toml": `setup = ${JSON.stringify(SETUP)}\nchecks = [${JSON.stringify(CHECK)}]\ncopy = ["local.cfg"]\n`,
    "schema.txt": "id\nname\n",
    "a.txt": "a\n",
    "dir/b.txt": "b\n",
    "dir/c.txt": "c\n",
    "log.txt": "start\n",
    "run.bat": "run\r\n",
    "secret.dat": "plain\n",
    "image.bin": "image\0",
  });
  if (library) git(upstream, "submodule", "add", "-q", library, "lib");
  git(upstream, "add", "-A");
  git(upstream, "commit", "-qm", "Start");
  return upstream;
}

/** Returns whether `setup` and the check pass in a fresh clone of `commit`, with the user's `copy` file. */
export function passesInFreshClone(project, commit) {
  const clone = cloneRepository(project, commit, "verification");
  writeFiles(clone, { "local.cfg": readFileSync(join(project, "local.cfg")) });
  const passed = runShell(clone, `${SETUP} && ${CHECK}`);
  rmSync(clone, { recursive: true });
  return passed;
}

/** Returns the tree that plain git gets by applying `base..head` to `onto`, or null if that conflicts. */
export function mergeInFreshClone(project, { base, head }, onto) {
  const clone = cloneRepository(project, onto, "verification");
  const squashed = git(clone, "commit-tree", "-p", base, "-m", "Task", `${head}^{tree}`);
  const tree = runShell(clone, `git cherry-pick --no-commit ${squashed}`) ? git(clone, "write-tree") : null;
  rmSync(clone, { recursive: true });
  return tree;
}

/** Returns the kind and content of each file and symlink in `root`, including ignored files and those of submodules. */
function readWorkingFiles(root, directory = "") {
  const files = {};
  for (const name of readdirSync(join(root, directory)).filter((name) => name !== ".git")) {
    const path = join(directory, name);
    const stats = lstatSync(join(root, path));
    if (stats.isDirectory()) Object.assign(files, readWorkingFiles(root, path));
    else if (stats.isSymbolicLink()) files[path] = `link ${readlinkSync(join(root, path))}`;
    else files[path] = `${stats.mode & 0o100 ? "executable" : "file"} ${readFileSync(join(root, path), "latin1")}`;
  }
  return files;
}

/** Returns all that is the user's: files, index, HEAD, refs, stash and config. */
export function snapshotCheckout(project) {
  const refs = git(project, "for-each-ref", "--format=%(refname) %(objectname)").split("\n");
  const readGitFile = (path) =>
    lstatSync(join(project, ".git", path), { throwIfNoEntry: false }) &&
    readFileSync(join(project, ".git", path), "utf8");
  return {
    files: readWorkingFiles(project),
    index: git(project, "ls-files", "-t", "--stage").split("\n"),
    refs: refs.filter((line) => !/^refs\/(heads\/)?xone\//.test(line)),
    gitFiles: ["HEAD", "config", "logs/refs/stash"].map(readGitFile),
  };
}

/** Returns the paths at which the working `files` of `checkout` differ from a fresh clone of its HEAD. */
function listUncommittedPaths(checkout, files, library) {
  const clone = cloneRepository(checkout, git(checkout, "rev-parse", "HEAD"), "verification", library);
  const committed = readWorkingFiles(clone);
  rmSync(clone, { recursive: true });
  const normalize = (content) => content?.replaceAll("\r", "");
  const isSubmoduleFile = (path) => path.startsWith("lib/") && !/^file t\d+\n$/.test(files[path]);
  return [...new Set([...Object.keys(files), ...Object.keys(committed)])].filter(
    (path) => normalize(files[path]) !== normalize(committed[path]) && !isSubmoduleFile(path),
  );
}

/** Verifies that `project` is what `git merge --ff-only` makes of `original`, a copy from before the landing. */
export function verifyFastForward(project, original, library) {
  const [filesBefore, after] = [readWorkingFiles(original), snapshotCheckout(project)];
  const uncommittedPaths = listUncommittedPaths(original, filesBefore, library);
  const tip = git(project, "rev-parse", "main");
  writeFiles(original, { ".git/objects/info/alternates": `${join(project, ".git/objects")}\n` });
  if (git(original, "branch", "--show-current") === "main") git(original, "merge", "-q", "--ff-only", tip);
  else git(original, "update-ref", "refs/heads/main", tip);
  assert.deepEqual(after, snapshotCheckout(original), "The checkout differs from the result of git merge --ff-only");
  for (const path of uncommittedPaths) assert.equal(after.files[path], filesBefore[path], `The user's ${path} changed`);
}

export function copyDirectory(source) {
  const destination = join(scratch(), "copy");
  const { stderr } = spawnSync("cp", ["-Rp", source, destination], { env: cleanEnv(), encoding: "utf8" });
  // The daemon may be checking the stack, and renames its temporary objects and lock files meanwhile.
  assert.deepEqual(
    listLines(stderr).filter((line) => !/\/\.git\/.*No such file/.test(line)),
    [],
  );
  return destination;
}
