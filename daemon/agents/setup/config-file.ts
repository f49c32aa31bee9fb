import { existsSync, mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse, stringify } from "smol-toml";
import { Refusal } from "../../../shared/errors.ts";
import { readToml } from "../../config/toml.ts";
import { defaultAgent, UserConfig } from "../../config/user.ts";
import { writeAtomic } from "../../files/atomic.ts";
import type { Entry } from "./choice.ts";

/** Two edits at once would each start from the same text, and the later would undo the earlier. */
let lastEdit: Promise<unknown> = Promise.resolve();

/** Adds an agent to config.toml. With `replace` the file starts afresh, and the old one is kept beside it. */
export function writeAgent(path: string, entry: Entry, { replace = false } = {}): Promise<void> {
  const edit = lastEdit.then(async () => {
    if (!existsSync(path)) {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      return writeAtomic(path, freshText(entry), { mode: 0o600 });
    }
    // A link into a repository of dotfiles stays a link.
    const file = realpathSync(path);
    if (!replace) return writeAtomic(file, extendedText(path, entry), { mode: statSync(file).mode & 0o777 });
    writeFileSync(`${path}.old`, readFileSync(file), { mode: 0o600 });
    return writeAtomic(file, freshText(entry), { mode: 0o600 });
  });
  lastEdit = edit.catch(() => {});
  return edit;
}

const section = ({ name, table }: Entry) => `[agents.${name}]\n${stringify(table).trim()}\n`;

const HINTS = {
  acp: '# model = "…"             # by default the agent\'s own choice',
  model: "# The key is read from keys.env beside this file, or from the daemon's environment.",
  command: '# pass_env = ["MY_KEY"]   # variables that only this agent gets, such as its key',
};

function freshText(entry: Entry): string {
  const { name, agent, table } = entry;
  const hint = agent.kind === "acp" && table.model ? "" : `${HINTS[agent.kind]}\n`;
  return `# The daemon reloads this file when it is saved. Commented values are defaults.

agent = "${name}"

# Who judges a task's diff: an agent, or "none". By default an agent judges its
# own task, in a fresh thread, and a command's task has no judge.
# judge = "${agent.kind === "command" ? "none" : name}"

# concurrency = 2         # tasks at once
# sandbox = true          # confine agents, set-up and checks
# repairs = 2             # turns spent on the gate's findings, per attempt
# resumes = 2             # automatic continuations after a cut turn or a crash
# task_timeout = "2h"
# stall_timeout = "10m"   # how long an agent may be silent
# judge_timeout = "5m"
# pass_env = []           # variables for agents and checks, besides the usual

${section(entry)}${hint}`;
}

function extendedText(path: string, entry: Entry): string {
  const { name } = entry;
  const config = readToml(path, UserConfig);
  const before = readFileSync(path, "utf8");
  if (isDeepStrictEqual(config.agents.get(name), UserConfig.parse(parse(section(entry))).agents.get(name)))
    return before;
  if (config.agents.has(name)) {
    throw new Refusal("config", `${path} has another [agents.${name}].`, "Edit it, or start afresh with init --force.");
  }

  const inFileStyle = (lines: string) => (before.includes("\r\n") ? lines.replaceAll("\n", "\r\n") : lines);
  // An agent that was the default by being the only one would stop being it.
  const implied = config.agent === undefined ? defaultAgent(config) : null;
  const start = implied === null ? "" : inFileStyle(`${stringify({ agent: implied }).trim()}\n`);
  const end = inFileStyle(`${/(^|\n)$/.test(before) ? "" : "\n"}\n${section(entry)}`);
  const text = before.replace(/^\uFEFF?/, (mark) => mark + start) + end;
  try {
    parse(text.replace(/^\uFEFF/, ""));
  } catch {
    const cause = `${path} has its agents in an inline table, which cannot be extended.`;
    throw new Refusal("config", cause, `Add the agent "${name}" to it by hand.`);
  }
  return text;
}
