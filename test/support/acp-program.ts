// A program that speaks ACP from a script. It runs as plain JavaScript; see acp.ts for the script's shape.
import { execSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

const file = (name) => join(process.argv[2], name);
const script = JSON.parse(readFileSync(file("script.json"), "utf8"));
const note = (entry) => appendFileSync(file("log"), `${JSON.stringify(entry)}\n`);
const count = (method) => readFileSync(file("log"), "utf8").split(`{"method":"${method}"`).length - 1;
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const answers = new Map();
let cancel = () => {};

async function play(steps, sessionId) {
  for (const step of steps) {
    if (step.update) send({ method: "session/update", params: { sessionId, update: step.update } });
    if (step.sh) execSync(step.sh);
    if (step.stdout) await new Promise((done) => process.stdout.write(step.stdout.repeat(step.times ?? 1), done));
    if (step.stderr) await new Promise((done) => process.stderr.write(step.stderr, done));
    if (step.ask) {
      const id = `ask-${answers.size}`;
      send({ id, method: "session/request_permission", params: { sessionId, ...step.ask } });
      note({ method: "answer", params: await new Promise((resolve) => answers.set(id, resolve)) });
    }
    if (step.hang === "deaf") await new Promise(() => setInterval(() => {}, 1000));
    if (step.hang) {
      await new Promise((resolve) => {
        cancel = resolve;
      });
      return { result: { stopReason: "cancelled" } };
    }
    if (step.exit !== undefined) process.exit(step.exit);
    if (step.error) return { error: step.error };
    if (step.result) return { result: step.result };
  }
  return null;
}

function usual(method, sessionId) {
  const { capabilities = { loadSession: true, sessionCapabilities: { resume: {} } }, offer } = script;
  if (method === "initialize") return { result: { protocolVersion: 1, agentCapabilities: capabilities } };
  if (method === "session/prompt") return { result: { stopReason: "end_turn" } };
  if (method === "session/new") {
    const id = `session-${count(method)}`;
    writeFileSync(file(id), "");
    return { result: { sessionId: id, ...offer } };
  }
  return existsSync(file(sessionId)) ? { result: { ...offer } } : { error: { code: -32002, message: "Not found" } };
}

note({ method: "start", params: process.env });
for await (const line of createInterface(process.stdin)) {
  const { id, method, params, result } = JSON.parse(line);
  if (method === undefined) answers.get(id)(result);
  else note({ method, params });
  if (method === "session/cancel") cancel();
  else if (method) {
    const steps = script[method]?.[count(method) - 1] ?? [];
    play(steps, params.sessionId).then((answer) => send({ id, ...(answer ?? usual(method, params.sessionId)) }));
  }
}
