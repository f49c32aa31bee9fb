import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch, until } from "../support/scratch.ts";
import { run, XONECTL } from "../support/xone.ts";

/** The built CLI, with streams that say they are a terminal. A real one needs a program that differs by system. */
function pretending(columns) {
  const source = `for (const name of ["stdin", "stdout", "stderr"]) Object.assign(process[name], { isTTY: true, columns: ${columns}, setRawMode() { return this } })`;
  return [process.execPath, "--import", `data:text/javascript,${source}`, XONECTL];
}

export function onTerminal(xone, args, { columns = 80, env, ...options } = {}) {
  const command = [...pretending(columns), ...args.map(String)];
  return run(command, { cwd: xone.home, ...options, env: { ...xone.env, TERM: "xterm", PAGER: "", ...env } });
}

/** A CLI that goes on running. `stdout` and `stderr` hold what it has printed so far. */
export function inBackground(t, xone, args, { terminal = false } = {}) {
  const [program, ...start] = terminal ? pretending(80) : [process.execPath, XONECTL];
  const child = spawn(program, [...start, ...args.map(String)], { env: xone.env });
  t.after(() => child.kill());
  const cli = {
    child,
    stdout: "",
    stderr: "",
    exited: once(child, "close").then(([code]) => code),
    prints: (pattern) => until(() => pattern.test(cli.stdout + cli.stderr), `${args[0]} to print ${pattern}`),
  };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      cli[name] += text;
    });
  }
  return cli;
}

/** Runs a verb with --json, and returns what it printed. */
export async function json(xone, args, options) {
  const { stdout, stderr } = await xone.cli([...args, "--json"], options);
  if (stdout === "") throw new Error(`${args[0]} printed no JSON: ${stderr}`);
  return JSON.parse(stdout);
}

export const jsonLines = (text) =>
  text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));

/** `wait` is a line of shell that blocks until `open` is called. */
export function latch() {
  const file = join(scratch(), "open");
  return { wait: `until [ -e ${file} ]; do sleep 0.02; done`, open: () => writeFileSync(file, "") };
}
