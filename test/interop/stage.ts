import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { say, scriptedModel } from "../support/model.ts";
import { repository, until, writeFiles } from "../support/scratch.ts";
import { makeXone } from "../support/xone.ts";
import { SUBJECTS } from "./subjects.ts";

assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "Agents may run only offline. Use: npm run test:interop");
const PROGRAMS = JSON.parse(process.env.PROGRAMS);

/** The real daemon with its sandbox on, and the agent `name` on a scripted model. There is a judge if it has a script. */
export async function stage(t, name, worker, { judge, aside = say("OK"), config, files } = {}) {
  const subject = SUBJECTS[name];
  const roleOf = (request) => {
    if (subject.isAside(request) || request.text.includes("This is a test of the connection")) return "summary";
    return request.text.includes("You judge whether") ? "judge" : "worker";
  };
  const model = await scriptedModel(t, worker, { judge, summary: aside, roleOf });
  const settings = { sandbox: true, resumes: 0, ...(!judge && { judge: "none" }), ...config };
  const xone = makeXone(
    t,
    { ...settings, agents: { [name]: subject.agent(model) } },
    { ...model.env, PATH: process.env.PATH },
  );
  writeFiles(xone.env.HOME, { ...subject.files, ...files });
  if (PROGRAMS[name]) {
    mkdirSync(join(xone.home, "adapters"));
    symlinkSync(PROGRAMS[name], join(xone.home, "adapters", name));
  }
  await xone.start();

  /** Resolves with the task once it can go no further by itself, and fails unless it stands as `expected` says. */
  async function reaches(id, expected) {
    const rests = ({ state, waiting }) => ["done", "parked"].includes(state) || (waiting && waiting.code !== "slots");
    const task = await until(async () => [await xone.get(id)].find(rests), `task ${id} to rest`, 180_000);
    const standing = task.reason?.code ?? task.waiting?.code ?? task.state;
    if (standing === expected) return task;
    const transcript = (await xone.events(id)).map((event) => JSON.stringify(event).slice(0, 400));
    assert.fail(`Expected ${expected}, and got ${standing}:\n${transcript.join("\n")}`);
  }
  return { model, xone, reaches, project: repository(), home: xone.env.HOME };
}

/** A command that runs for long, and that can be told from every other on the machine. */
export function sleeper() {
  const seconds = `600.${Math.floor(Math.random() * 1e9)}`;
  const commandOf = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8");
    } catch {
      return "";
    }
  };
  const runs = () => readdirSync("/proc").some((pid) => commandOf(pid) === `sleep\0${seconds}\0`);
  return { command: `sleep ${seconds}`, runs, started: () => until(runs, "the command to start", 180_000) };
}
