import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";

const top = realpathSync(mkdtempSync(join(tmpdir(), "xone-")));
process.on("exit", () => rmSync(top, { recursive: true, force: true, maxRetries: 3 }));

/** A new folder that is removed when the process exits. */
export const scratch = () => mkdtempSync(join(top, "t"));

/** First on the PATH, so that no daemon of a test can reach the desktop of the person who runs it. */
const muffled = scratch();
for (const name of ["notify-send", "osascript"]) writeFileSync(join(muffled, name), "#!/bin/sh\n", { mode: 0o755 });

/** An environment that holds nothing of the person who runs the tests, but their PATH. */
export const cleanEnv = (home = top) => ({
  PATH: `${muffled}:${dirname(process.execPath)}:${process.env.PATH}`,
  HOME: home,
  LANG: "C.UTF-8",
  GIT_CONFIG_NOSYSTEM: "1",
  XONE_ALLOW_SLEEP: "1",
});

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** Runs git as the person, and returns its output without the last newline. */
export function git(folder, ...args) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"];
  const options = { cwd: folder, env: cleanEnv(), encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28 };
  return execFileSync("git", [...identity, ...args], options).replace(/\n$/, "");
}

export function commit(folder, files, message = "Change") {
  writeFiles(folder, files);
  git(folder, "add", "-A");
  git(folder, "commit", "-qm", message);
  return git(folder, "rev-parse", "HEAD");
}

/** A repository on `main` with one commit. By default its one check always passes. */
export function repository(files = {}, { folder = join(scratch(), "project"), init = [] } = {}) {
  mkdirSync(folder, { recursive: true });
  git(folder, "init", "-qb", "main", ...init);
  const all = { "README.md": "# Sample\n", "xone.toml": 'checks = ["true"]\n', ...files };
  commit(folder, Object.fromEntries(Object.entries(all).filter(([, content]) => content !== null)), "Start");
  return folder;
}

/** Resolves with the first truthy value of `probe`. */
export async function until(probe, what = String(probe), timeoutMs = 60_000, longestPause = 60) {
  const deadline = Date.now() + timeoutMs;
  for (let pause = 10; ; pause = Math.min(pause * 1.5, longestPause)) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${what}`);
    await delay(pause);
  }
}
