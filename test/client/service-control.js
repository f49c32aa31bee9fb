// Stands in for systemctl or launchctl: node service-control.js FOLDER ARGS. It runs what the service's file says, with
// that environment alone, and keeps its state in FOLDER.
import { spawn } from "node:child_process";
import { existsSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";

const [folder, verb, ...args] = process.argv.slice(2).filter((arg) => arg !== "--user");
const at = (name) => join(folder, name);
const read = (name) => (existsSync(at(name)) ? readFileSync(at(name), "utf8").trim() : "");

async function jobIn(file) {
  const text = readFileSync(file, "utf8");
  if (file.endsWith(".plist")) {
    const job = (await import("plist")).parse(text);
    return { command: job.ProgramArguments, env: job.EnvironmentVariables, log: job.StandardErrorPath };
  }
  const values = (key) => text.match(new RegExp(`(?<=^${key}=).*`, "gm")).map((value) => value.replaceAll("%%", "%"));
  const words = (value) => value.match(/"(\\.|[^"\\])*"/g).map((word) => JSON.parse(word));
  return {
    command: words(values("ExecStart")[0].replaceAll("$$", "$")),
    env: Object.fromEntries(values("Environment").map((value) => words(value)[0].split(/=(.*)/))),
    log: values("StandardOutput")[0].replace("append:", ""),
  };
}

async function start() {
  if (read("pid")) return;
  const { command, env, log } = await jobIn(read("loaded"));
  const output = openSync(log, "a");
  const watch = `"$@" & echo $! > ${at("pid")}; wait $!; echo $? > ${at("code")}; : > ${at("pid")}`;
  const options = { env: { HOME: process.env.HOME, ...env }, detached: true, stdio: ["ignore", output, output] };
  spawn("/bin/sh", ["-c", watch, "sh", ...command], options).unref();
  while (!read("pid")) await delay(2);
}

async function stop() {
  if (read("pid")) process.kill(Number(read("pid")));
  while (read("pid")) await delay(10);
}

const load = () => writeFileSync(at("loaded"), args.at(-1));
const unload = () => rmSync(at("loaded"));

await {
  start,
  stop,
  enable: () => args[0].startsWith("/") && load(),
  disable: unload,
  show: () => console.log(`MainPID=${read("pid") || 0}\nExecMainStatus=${read("code") || 0}`),
  "reset-failed": () => {},
  kickstart: start,
  bootstrap: () => start(load()),
  bootout: () => stop().then(unload),
  print() {
    if (!read("loaded")) process.exit(113);
    console.log(read("pid") ? `\tpid = ${read("pid")}` : `\tlast exit code = ${read("code")}`);
  },
  "print-disabled": () => {},
}[verb]();
