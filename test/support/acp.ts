import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "./scratch.ts";

export const update = (sessionUpdate, fields) => ({ update: { sessionUpdate, ...fields } });
export const says = (text, messageId) => update("agent_message_chunk", { content: { type: "text", text }, messageId });
export const fails = (code, message, data) => ({ error: { code, message, data } });
export const ends = (stopReason, usage) => ({ result: { stopReason, usage } });

/** The steps of a tool call that writes a file. */
export const writes = (path) => [
  update("tool_call", { toolCallId: path, title: "Write", kind: "edit", locations: [{ path }] }),
  { sh: `echo kept > ${path}` },
  update("tool_call_update", { toolCallId: path, status: "completed" }),
];

export function asks(toolCall, kinds = ["allow_always", "allow_once", "reject_always", "reject_once"]) {
  const options = kinds.map((kind) => ({ kind, optionId: kind, name: kind }));
  return { ask: { toolCall: { toolCallId: JSON.stringify(toolCall), title: "A call", ...toolCall }, options } };
}

/**
 * An ACP program that plays a script. `prompts` has a list of steps for each prompt, counted over all runs of the
 * program; `more` may have the same for any other method, and `capabilities`, and an `offer` of modes and models.
 * Besides the steps made above there are `{ sh }`, `{ stdout, times }`, `{ stderr }`, `{ exit }`, `{ hang: true }`,
 * which lasts until the prompt is cancelled, and `{ hang: "deaf" }`. A list that ends with no answer gives the usual one.
 */
export function scriptedProgram(prompts, more = {}) {
  const folder = scratch();
  const [program, log] = [join(folder, "program.mjs"), join(folder, "log")];
  copyFileSync(new URL("acp-program.ts", import.meta.url), program);
  writeFileSync(join(folder, "script.json"), JSON.stringify({ "session/prompt": prompts, ...more }));
  const entries = () => (existsSync(log) ? readFileSync(log, "utf8").split("\n").slice(0, -1).map(JSON.parse) : []);
  /** The params of each message with this method. Those of `start` are its environment, and of `answer` a permission. */
  const got = (method) => entries().flatMap((entry) => (entry.method === method ? entry.params : []));
  return {
    /** The `[agents.NAME]` table. */
    agent: (table = {}) => ({ kind: "acp", command: [process.execPath, program, folder], ...table }),
    got,
    texts: () => got("session/prompt").map(({ prompt }) => prompt[0].text),
    sessions: () => got("session/prompt").map(({ sessionId }) => sessionId),
    lose: (sessionId) => rmSync(join(folder, sessionId)),
  };
}
