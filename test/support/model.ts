import { once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { LLMock } from "@copilotkit/aimock";

export const PROVIDERS = ["anthropic", "openai", "google", "openai-compatible"];

/** A step that answers in words, which ends the turn. `more` may hold `reasoning` and `usage: { input, output }`. */
export const say = (text, more = {}) => ({ text, ...more });

/** A step that calls a tool. An `input` that is a string is sent as it is. */
export const call = (tool, input) => ({ calls: [{ tool, input }] });

/** One step made of several: `together(say("First the test."), call(…), call(…))`. */
export const together = (...steps) => Object.assign({}, ...steps, { calls: steps.flatMap((step) => step.calls ?? []) });

/** `fields` are added to the body's `error`. */
export function httpError(status, message = "Scripted failure", headers = {}, fields = {}) {
  return { status, message, headers, fields };
}

/** The stream opens and carries nothing but keep-alives. */
export const hang = () => ({ fault: "hang" });

/** The stream stops half-way through `step`: by a dropped connection, or with `"eof"` by a clean end. */
export const broken = (step, fault = "drop") => ({ ...step, fault });

/** `step`, ended by the limit on output tokens. */
export const outOfTokens = (step) => ({ ...step, finishReason: "length" });

/** A judge's step: the verdict on the commit that its request names. */
export const verdict =
  (verdict = "pass", findings = []) =>
  (request) => {
    const commit = request.text.match(/^Commit: ([0-9a-f]+)$/m)?.[1];
    const answer = { commit, verdict, summary: `The scripted judge says ${verdict}.`, findings };
    return say(`\`\`\`json\n${JSON.stringify(answer)}\n\`\`\``);
  };

/** `hold.step` keeps its request waiting: `reached` resolves when it arrives, and `release(step)` answers it. */
export function held() {
  const [arrival, answer] = [Promise.withResolvers(), Promise.withResolvers()];
  const step = (request) => {
    arrival.resolve(request);
    return answer.promise;
  };
  return { step, reached: arrival.promise, release: answer.resolve };
}

/**
 * A model on 127.0.0.1 that speaks every provider's format and ends with the test `t`.
 *
 * A script is a list of steps, one for each request, or one step for all of them. Any step may instead be a function,
 * async if it likes, from the request to a step. `worker` answers requests that offer the `write` tool, `judge` those
 * that offer only others, and `summary` those that offer none, which is how a thread is compacted. For an agent with
 * other tools, `roleOf` says which of the three answers a request.
 *
 * `requests`, `judgeRequests` and `summaryRequests` hold what each was sent: `{ messages, text, last, tools, body,
 * headers, path }`. `messages` is in OpenAI's chat format whatever the provider, `text` is all their content, `last` the
 * last one's, and `body` is what was on the wire.
 */
export async function scriptedModel(t, worker, options = {}) {
  const { judge = verdict("pass"), summary = say("Scripted summary."), roleOf = roleByTools } = options;
  const parts = { worker: part(worker), judge: part(judge), summary: part(summary) };
  const exchanges = [];
  const mistakes = [];

  const mock = new LLMock({ host: "127.0.0.1", port: 0, chunkSize: 40, journalMaxEntries: 1 });
  mock.on({ predicate: () => true }, async (chat) => {
    const exchange = exchanges[Number(chat._context)];
    const request = { ...exchange.sent, ...readChat(chat) };
    exchange.step = await parts[roleOf(request)].answer(request).catch((error) => {
      mistakes.push(error);
      return httpError(400, error.message);
    });
    return fixture(exchange.step, request);
  });
  await mock.start();

  const proxy = createServer((request, response) => {
    relay(request, response, mock.url, exchanges).catch(() => response.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${proxy.address().port}`;

  t.after(async () => {
    proxy.close().closeAllConnections();
    await mock.stop();
    if (mistakes.length > 0) throw mistakes[0];
  });
  return {
    url,
    requests: parts.worker.requests,
    judgeRequests: parts.judge.requests,
    summaryRequests: parts.summary.requests,
    /** The daemon's environment needs this for any provider but the default. */
    env: { SCRIPTED_KEY: "dummy-key" },
    /** The `[agents.NAME]` table. */
    agent: (provider = "openai-compatible", more = {}) => ({
      kind: "model",
      provider,
      model: "scripted",
      base_url: `${url}/${provider === "google" ? "v1beta" : "v1"}`,
      ...(provider !== "openai-compatible" && { api_key_env: "SCRIPTED_KEY" }),
      ...more,
    }),
  };
}

const roleByTools = ({ tools }) => (tools.includes("write") ? "worker" : tools.length > 0 ? "judge" : "summary");

function part(script) {
  const requests = [];
  async function answer(request) {
    const index = requests.push(request) - 1;
    let step = Array.isArray(script) ? script[index] : script;
    while (typeof step === "function") step = await step(request);
    return step ?? httpError(400, `The script has no step for request ${index + 1}`);
  }
  return { requests, answer };
}

function readChat({ messages, tools = [] }) {
  const texts = messages.map(({ content }) =>
    Array.isArray(content) ? content.map((piece) => piece.text ?? "").join("\n") : (content ?? ""),
  );
  return { messages, text: texts.join("\n"), last: texts.at(-1), tools: tools.map((tool) => tool.function.name) };
}

function fixture({ text, calls = [], reasoning, usage, finishReason }, { body, path }) {
  const toolCalls = calls.map(({ tool, input }) => ({
    name: tool,
    arguments: typeof input === "string" ? input : JSON.stringify(input),
  }));
  const { input, output } = usage ?? { input: Math.ceil(JSON.stringify(body).length / 4), output: 10 };
  return {
    ...(toolCalls.length > 0 ? { toolCalls, ...(text && { content: text }) } : { content: text ?? "" }),
    reasoning,
    usage: { prompt_tokens: input, completion_tokens: output },
    // Gemini ends a tool call with STOP; aimock's default is a reason that it does not have.
    finishReason: finishReason ?? (path.startsWith("/v1beta") ? "stop" : undefined),
  };
}

/** Passes a request to aimock, and does to the answer what aimock cannot. */
async function relay(request, response, upstream, exchanges) {
  const body = await readText(request);
  // An agent's program also asks for things that are no completion, such as the list of models.
  if (request.method !== "POST" || /count_?tokens/i.test(request.url)) return void response.writeHead(404).end();
  const exchange = { sent: { path: request.url, headers: request.headers, body: JSON.parse(body) } };
  const index = exchanges.push(exchange) - 1;
  const gone = new AbortController();
  response.on("close", () => gone.abort());
  const headers = { "content-type": "application/json", "x-aimock-context": String(index) };
  const answer = await fetch(upstream + request.url, { method: "POST", headers, body, signal: gone.signal });
  let stream = await answer.text();
  const { status, message, headers: errorHeaders, fields, fault, finishReason } = exchange.step;
  exchanges[index] = null;

  if (status) {
    // This one shape parses as an error of each provider.
    const error = { type: "error", error: { type: "scripted", message, code: status, status: "SCRIPTED", ...fields } };
    response.writeHead(status, { "content-type": "application/json", ...errorHeaders }).end(JSON.stringify(error));
    return;
  }
  response.writeHead(answer.status, { "content-type": answer.headers.get("content-type") });
  if (finishReason === "length") {
    // aimock leaves out the field in which the Responses API gives the reason.
    stream = stream.replace('"status":"incomplete"', '$&,"incomplete_details":{"reason":"max_output_tokens"}');
  }
  const events = stream.split(/(?<=\n\n)/);
  const half = events.slice(0, Math.floor(events.length / 2)).join("");
  if (fault === "hang") {
    const timer = setInterval(() => response.write(": keep-alive\n\n"), 50);
    response.on("close", () => clearInterval(timer));
  } else if (fault === "drop") response.write(half, () => response.destroy());
  else response.end(fault === "eof" ? half : stream);
}
