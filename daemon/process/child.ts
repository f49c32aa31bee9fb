import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { Readable } from "node:stream";
import { setTimeout as delay, setImmediate as nextTurnOfLoop } from "node:timers/promises";
import { endProcesses, GRACE_MS, newMark, signalGroup } from "./leftovers.ts";
import { descriptorsFor } from "./sandbox/descriptors.ts";
import { Inside } from "./sandbox/inside.ts";
import { type Confinement, inSandbox } from "./sandbox/launch.ts";
import { MOUNTS, NO_FILES } from "./sandbox/survey.ts";
import type { OwnFiles, Site } from "./site.ts";

export interface ChildSpec {
  command: readonly string[];
  /** Added to the site's environment. */
  env?: Record<string, string>;
  stdin?: string | Buffer | Readable;
  /** Aborting ends the child: SIGTERM, then SIGKILL. */
  signal: AbortSignal;
}

export interface Exit {
  /** Null if a signal ended it. bubblewrap reports that as a shell does, with 128 plus the signal's number. */
  code: number | null;
  signal: NodeJS.Signals | null;
}

/** Confines one of the daemon's own programs to what a site's children can reach, and its own files. */
export interface Within {
  site: Site;
  own: OwnFiles;
}

type StreamName = "stdout" | "stderr";

/** How long the pipes may stay open once every process that can be found is gone. */
const DRAIN_MS = 100;

/**
 * Runs a task's program: an agent, its shell command, `setup` or a check. Resolves once the program has exited and
 * all that it started is gone. Rejects if it or its sandbox cannot start, or if `signal` has already aborted.
 * `installs` marks `setup`, which alone gets the tokens of private registries.
 */
export async function runChild(
  site: Site,
  spec: ChildSpec & { own?: OwnFiles; installs?: boolean; onOutput: (text: string, stream: StreamName) => void },
): Promise<Exit> {
  const logins = spec.installs ? site.logins : {};
  const run = ({ prefix, env }: Confinement) => {
    const start = { prefix, cwd: site.cwd, mayLeaveProcesses: !(site.confined && MOUNTS) };
    return supervise({ ...spec, env: { ...env, ...logins, ...spec.env } }, start, (stream, name) => {
      stream.setEncoding("utf8").on("data", (text: string) => spec.onOutput(text, name));
    });
  };
  return site.confined
    ? inSandbox(site, spec.own ?? NO_FILES, spec.installs ?? false, run)
    : run({ prefix: [], env: site.env });
}

/** Runs one of the daemon's own programs, such as git, with exactly `spec.env`. Output past `maxBytes` ends it. */
export async function runOwn(
  spec: ChildSpec & { cwd: string; maxBytes?: number; within?: Within },
): Promise<Exit & { stdout: Buffer; stderr: string; overflowed: boolean }> {
  const { cwd, within } = spec;
  const run = async (prefix: string[]) => {
    const chunks = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
    let room = spec.maxBytes ?? Number.POSITIVE_INFINITY;
    const exit = await supervise(spec, { prefix, cwd, mayLeaveProcesses: false }, (stream, name) => {
      stream.on("data", (chunk: Buffer) => {
        chunks[name].push(chunk);
        room -= chunk.length;
        if (room < 0) stream.destroy();
      });
    });
    const [stdout, stderr] = [Buffer.concat(chunks.stdout), Buffer.concat(chunks.stderr).toString()];
    return { ...exit, stdout, stderr, overflowed: room < 0 };
  };
  if (!within?.site.confined) return run([]);
  return inSandbox({ ...within.site, cwd }, within.own, false, ({ prefix }) => run(prefix));
}

async function supervise(
  { command, env, stdin, signal }: ChildSpec,
  { prefix, cwd, mayLeaveProcesses }: { prefix: string[]; cwd: string; mayLeaveProcesses: boolean },
  read: (stream: Readable, name: StreamName) => void,
): Promise<Exit> {
  signal.throwIfAborted();
  const [program = "", ...args] = [...prefix, ...command];
  const confined = prefix.length > 0;
  const mark = newMark();
  const child = spawn(program, args, {
    // The loader may look for libraries in the current folder, and bubblewrap itself is not confined.
    cwd: confined && MOUNTS ? "/" : cwd,
    env: { ...env, ...mark.env },
    stdio: confined ? descriptorsFor(Inside.pipes) : "pipe",
    // It leads a session of its own: it can be ended as a group and has no terminal to prompt on.
    detached: true,
  }) as ChildProcessWithoutNullStreams;
  const { pid } = child;
  if (pid === undefined) throw (await once(child, "error"))[0];
  const inside = confined ? new Inside(child, pid) : null;

  const closed = once(child, "close");
  read(child.stdout, "stdout");
  read(child.stderr, "stderr");
  // A program is free not to read its input.
  child.stdin.on("error", () => {});
  if (!(stdin instanceof Readable)) child.stdin.end(stdin);
  // A stream can be read only once, and a sandbox that fails to start is tried again.
  else if (inside) inside.onceStarted(() => stdin.pipe(child.stdin));
  else stdin.pipe(child.stdin);

  let kill: NodeJS.Timeout | undefined;
  const send = (name: NodeJS.Signals) => (inside ? inside.signal(name) : signalGroup(pid, name));
  const end = () => {
    send("SIGTERM");
    kill = setTimeout(() => send("SIGKILL"), GRACE_MS);
  };
  signal.addEventListener("abort", end, { once: true });
  // Not `close`: a background process may hold the pipes open for ever.
  await once(child, "exit");
  signal.removeEventListener("abort", end);
  clearTimeout(kill);

  signalGroup(pid, "SIGKILL");
  // A bubblewrap that was itself killed has not waited for what ran in it.
  if (mayLeaveProcesses || (confined && child.signalCode)) await endProcesses(mark.value, "SIGKILL");
  // The extra turn lets a busy event loop read what is already in the pipes.
  await Promise.race([closed, delay(DRAIN_MS).then(() => nextTurnOfLoop())]);
  for (const stream of child.stdio) stream?.destroy();
  if (inside && !inside.started && !signal.aborted) throw inside.failure(command[0] ?? "");
  return { code: child.exitCode, signal: child.signalCode };
}

/** Completes "The program …". */
export function describeExit({ code, signal }: Exit): string {
  return signal ? `was ended by ${signal}` : `exited with code ${code}`;
}
