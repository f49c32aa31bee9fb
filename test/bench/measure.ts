import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { repository } from "../support/scratch.ts";
import { startXone, XONECTL } from "../support/xone.ts";

/** A daemon with the sandbox on, as it is by default. */
export const startConfined = (t, config, env) => startXone(t, { sandbox: true, ...config }, env);

export const quantile = (values, q) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * q)];

export async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** The median of what `sample` returns, after one run to warm up. */
export async function medianOf(runs, sample) {
  const values = [];
  for (let run = 0; run <= runs; run++) values.push(await sample(run));
  return quantile(values.slice(1), 0.5);
}

export const median = (runs, work) => medianOf(runs, (run) => timed(() => work(run)));

/** Reports the median of `sample` beside that of the peer's `work`. They take turns, since a shared machine's speed drifts. */
export async function compare(what, runs, sample, [name, work]) {
  const theirs = [];
  const ours = await medianOf(runs, async () => {
    if (work) theirs.push(await timed(work));
    return sample();
  });
  report(what, ours, [name, quantile(theirs.slice(1), 0.5)]);
}

/** Runs a program to its end and reads all its output, as a pipe would. A failure ends the benchmark. */
export async function succeed(command, env) {
  const child = spawn(command[0], command.slice(1).map(String), { env, stdio: ["ignore", "pipe", "pipe"] });
  let complaint = "";
  child.stdout.resume();
  child.stderr.on("data", (text) => {
    complaint += text;
  });
  const [code] = await once(child, "close");
  if (code !== 0) throw new Error(`${command.join(" ")} exited with ${code}: ${complaint}`);
}

export const xonectl = (xone, ...args) => succeed([process.execPath, XONECTL, ...args], xone.env);

/** A repository of `count` small files, 50 to a folder, whose check is `true`. */
export function repositoryOf(count) {
  const entry = (_, n) => [join("src", `${Math.floor(n / 50)}`, `${n}.js`), `export const value = ${n};\n`.repeat(20)];
  return repository(Object.fromEntries(Array.from({ length: count }, entry)));
}

/** `beside` is `[name, value]`; a value of undefined means that the peer is not installed. */
export function report(what, value, beside, unit = "ms") {
  const amount = (number) => `${number.toFixed(number < 10 && unit ? 1 : 0)} ${unit}`.padStart(9);
  const [name, other] = beside ?? [];
  const comparison =
    other === undefined ? "" : `${(value / other).toFixed(2).padStart(7)} × ${name} (${amount(other).trim()})`;
  console.log(`${what.padEnd(54)}${amount(value)}${comparison}`);
}

/** The longest that another client waits for an answer during `work`. */
export async function longestWait(xone, work) {
  let [longest, isOver] = [0, false];
  const working = work().finally(() => (isOver = true));
  while (!isOver) longest = Math.max(longest, await timed(() => xone.get(1)));
  await working;
  return longest;
}
