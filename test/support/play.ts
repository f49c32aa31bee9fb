import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { git, scratch, until } from "./scratch.ts";
import { shell, startXone } from "./xone.ts";

/** Files by which a test and the programs that the daemon runs signal to each other. */
export function signals() {
  const folder = scratch();
  const file = (name) => join(folder, name);
  const read = (name) => (existsSync(file(name)) ? readFileSync(file(name), "utf8") : "");
  return {
    file,
    read,
    lines: (name) => read(name).split("\n").filter(Boolean),
    /** Shell code that says it has come this far, and waits to be released. */
    hold: (name) => `touch ${file(name)}.reached; until [ -e ${file(name)} ]; do sleep 0.05; done`,
    reached: (name) => until(() => existsSync(`${file(name)}.reached`), `${name} to be reached`),
    release: (name) => writeFileSync(file(name), ""),
    /** Shell code that adds a line to the file `name`. */
    note: (name, text = "x") => `echo "${text}" >> ${file(name)}`,
  };
}

/** A brief, or feedback, that the agent of `play` runs as shell code. */
export const script = (...lines) => `Scripted work\n${lines.map((line) => `$ ${line}`).join("\n")}`;

/** Shell code with which a `command` agent gives a verdict. */
export const judging = (verdict, findings = []) =>
  `printf '{"commit":"%s","verdict":"${verdict}","summary":"Scripted.","findings":${JSON.stringify(findings)}}' $XONE_COMMIT`;

/**
 * The real daemon, with a `command` agent that runs the `script` lines of its prompt. `judge` is the shell code of a
 * judge; without it there is none.
 */
export async function play(t, { judge, agents, ...config } = {}, env = {}) {
  const cue = signals();
  const prompt = `${cue.file("prompt")}-$XONE_TASK-$XONE_TURN`;
  const settings = {
    agent: "actor",
    ...(judge && { judge: judge === "none" ? judge : "critic" }),
    ...config,
    agents: {
      actor: shell(`cat > ${prompt}; eval "$(sed -n 's/^\\$ //p' ${prompt})"`),
      ...(judge && { critic: shell(`cat > ${cue.file("case")}; ${cue.note("judged", "$XONE_COMMIT")}; ${judge}`) }),
      ...agents,
    },
  };
  const xone = await startXone(t, settings, env);
  return Object.assign(xone, { cue, settings, prompt: (id, turn) => cue.read(`prompt-${id}-${turn}`) });
}

export const checks = (...commands) => `checks = ${JSON.stringify(commands)}\n`;

/** The paths that a task's branch changes. */
export const changed = (task) =>
  git(task.project, "diff", "--name-only", "--no-renames", "-z", task.base, task.branch).split("\0").filter(Boolean);

export const fileOn = (task, path, commit = task.branch) => git(task.project, "show", `${commit}:${path}`);

export const codes = (items) => items.map(({ code }) => code);

export const outcomes = ({ turns }) => turns.map(({ outcome, cause }) => cause ?? outcome);

/** For `assert.rejects`. */
export const refusal =
  (code, message = /./) =>
  (error) => {
    if (error.data?.code === code && message.test(error.message) && error.data.next) return true;
    throw new Error(`Expected the refusal ${code} ${message}, and got ${error.data?.code}: ${error.message}`);
  };

/** A process that has exited but that nobody has reaped counts as gone. */
export function isAlive(pid) {
  try {
    process.kill(Number(pid), 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
