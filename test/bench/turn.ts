import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { median, medianOf, quantile, report, repositoryOf, startConfined, succeed, timed, xonectl } from "./measure.ts";

/**
 * Runs one task against a model that answers at once: `callOf(n)` gives round n's tool call, or nothing to end. Returns
 * for each round the time from the end of its reply to the first byte of the next request, and that request.
 */
async function play(t, project, callOf) {
  const gaps = [];
  let answeredAt = 0;
  const server = createServer(async (request, response) => {
    const gap = answeredAt && { ms: performance.now() - answeredAt };
    const body = await text(request);
    if (gap) gaps.push({ ...gap, body });
    const [name, input] = callOf(gaps.length + 1) ?? [];
    const call = { index: 0, id: `call-${gaps.length}`, function: { name, arguments: JSON.stringify(input) } };
    const delta = name ? { tool_calls: [call] } : { content: "Done." };
    const chunk = { choices: [{ delta, finish_reason: name ? "tool_calls" : "stop" }] };
    response.writeHead(200, { "content-type": "text/event-stream" }).end(`data: ${JSON.stringify(chunk)}\n\n`);
    answeredAt = performance.now();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const base_url = `http://127.0.0.1:${server.address().port}/v1`;
  const limits = { max_rounds: 2000, context_window: 1_000_000 };
  const agent = { kind: "model", provider: "openai-compatible", model: "scripted", base_url, ...limits };
  const xone = await startConfined(t, { judge: "none", agents: { agent } });
  const { id } = await xone.add(project);
  await xonectl(xone, "wait", id);
  return { xone, gaps };
}

const around = (gaps, round) => gaps.slice(round - 5, round + 5);
const middle = (gaps) =>
  quantile(
    gaps.map(({ ms }) => ms),
    0.5,
  );
const write = (n) => ["write", { path: "src/0/0.js", content: `${n}\n` }];

export async function rounds(t) {
  const read = (n) => ["read", { path: `src/${Math.floor(n / 50)}/${n}.js` }];
  const { gaps } = await play(t, repositoryOf(2000), (n) => (n <= 305 ? read(n) : n === 306 ? write(n) : null));
  const own = async (round) => {
    const request = JSON.parse(gaps[round].body);
    return middle(around(gaps, round)) - (await median(9, () => JSON.stringify(request)));
  };
  const early = await own(10);
  report("a model round's own overhead, round 10", early);
  report("a model round's own overhead, round 300", await own(300), ["round 10", early]);
}

/** What a script would do for the same durable commit. */
const PLAIN_GIT = `cd "$1"; cp -p .git/index .git/copy; export GIT_INDEX_FILE=.git/copy
git="git -c core.fsync=objects,reference -c core.fsyncMethod=batch -c user.name=Bench -c user.email=bench@example.com"
$git add -A && $git update-ref refs/bench $($git commit-tree -p HEAD -m Snapshot $($git write-tree))`;

/** A checkpoint's time is that of a round that writes a file, less that of one that reads it. */
export async function checkpoints(t) {
  for (const files of [2000, 50_000]) {
    const project = repositoryOf(files);
    const callOf = (n) => (n > 42 ? null : n % 2 ? write(n) : ["read", { path: "src/0/0.js" }]);
    const { xone, gaps } = await play(t, project, callOf);
    const [writes, reads] = [0, 1].map((rest) => gaps.slice(20).filter((_, index) => index % 2 === rest));
    await succeed(["git", "-C", project, "status"], xone.env);
    const plain = await medianOf(11, (run) => {
      writeFileSync(join(project, "src/0/0.js"), `plain ${run}\n`);
      return timed(() => succeed(["sh", "-c", PLAIN_GIT, "sh", project], xone.env));
    });
    report(`a checkpoint, ${files.toLocaleString("en")} files`, middle(writes) - middle(reads), ["plain git", plain]);
  }

  const { xone, gaps } = await play(t, repositoryOf(100), (n) => (n <= 1000 ? write(n) : null));
  assert.equal((await xone.call("task.timeline", { id: 1 })).length, 1002);
  report("the 1,000th round with a checkpoint", middle(around(gaps, 995)), ["the 10th", middle(around(gaps, 10))]);
  report("timeline, CLI, 1,000 checkpoints", await median(9, () => xonectl(xone, "timeline", 1)));
  report("rewind, CLI, 1,000 checkpoints", await median(9, (run) => xonectl(xone, "rewind", 1, `1.${500 + run}`)));
}
