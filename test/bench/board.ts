import Sqlite from "better-sqlite3";
import { grouped } from "../../client/words.ts";
import { repository } from "../support/scratch.ts";
import { shell } from "../support/xone.ts";
import { needsChromium, openBoard } from "../web/browser.ts";
import { fill } from "./listing.ts";
import { medianOf, quantile, report, startConfined } from "./measure.ts";

const ROUND = [
  { type: "text", text: "I will read **the parser** next, and then change `parse()`:\n\n" },
  { type: "text", text: "- keep the tokens\n- drop the comments\n\n```js\nconst tokens = lex(source);\n```\n" },
  { type: "tool-call", callId: "c", tool: "read", title: "src/parser.js" },
  { type: "tool-result", callId: "c", ok: true, text: "export const value = 1;\n".repeat(10) },
];

/** Lengthens the transcript of a stopped daemon's task 1 to `count` events. */
function lengthen(xone, count) {
  const sqlite = new Sqlite(xone.store);
  const insert = sqlite.prepare("INSERT INTO events VALUES (1, ?, ?)");
  const [first, at] = [sqlite.prepare("SELECT max(seq) + 1 FROM events").pluck().get(), new Date().toISOString()];
  sqlite.transaction(() => {
    for (let seq = first; seq <= count; seq++)
      insert.run(seq, JSON.stringify({ taskId: 1, seq, at, ...ROUND[seq % 4] }));
  })();
  sqlite.close();
}

/** Leaves a night's worth of a stopped daemon's tasks to land, and marks the rest as landed. */
function landAllBut(xone, count) {
  const sqlite = new Sqlite(xone.store);
  sqlite.prepare("UPDATE tasks SET landed = head, landedAt = changedAt WHERE id > ?").run(count);
  sqlite.close();
}

// These run in the page, by its own clock.
const FRAME = "await new Promise(requestAnimationFrame)";

/** From `action`, or without one from the start of the load, to the first frame in which `condition` holds. */
const until = (page, action, condition) =>
  page.evaluate(`(async () => {
    const $ = (selector) => document.querySelector(selector);
    const start = ${action ? "performance.now()" : 0};
    ${action};
    do { ${FRAME}; if (performance.now() - start > 60000) throw new Error("Timed out"); } while (!(${condition}));
    return performance.now() - start;
  })()`);

/** Scrolls a list for 200 frames. The page's own processor time says more than the clock on a busy machine. */
async function scrolling(what, page, selector, pixels) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const gaps = await page.evaluate(`(async () => {
    const gaps = [];
    for (let last = performance.now(); gaps.length < 200; last += gaps.at(-1)) {
      document.querySelector('${selector}').scrollTop += ${pixels};
      ${FRAME};
      gaps.push(performance.now() - last);
    }
    return gaps;
  })()`);
  const { metrics } = await devtools.send("Performance.getMetrics");
  await devtools.detach();
  report(`frame while scrolling ${what}, p95`, quantile(gaps, 0.95));
  report(
    "  the page's processor time a frame",
    (1000 * metrics.find(({ name }) => name === "TaskDuration").value) / gaps.length,
  );
}

/** Times five loads of a page. */
const loader = (page) => (path, condition) =>
  medianOf(5, () => page.goto(path, { waitUntil: "commit" }).then(() => until(page, "", condition)));

export async function board(t) {
  if (needsChromium.skip) return console.log(needsChromium.skip);
  for (const part of [history, queue, transcript, diffs]) await part(t);
}

async function history(t) {
  const xone = await startConfined(t, { agents: { a: shell("touch out") } });
  await xone.finish(repository());
  await xone.call("queue.pause");
  await xone.kill("SIGTERM");
  fill(xone, 10_000);
  landAllBut(xone, 30);
  await xone.start();
  const { page, browser } = await openBoard(t, xone);
  console.log(`Chromium ${browser.version()}, with no GPU`);
  const load = loader(page);

  const done = `$('[aria-label=Done] .count')?.textContent`;
  const firstCards = async () => {
    await page.goto("/", { waitUntil: "commit" });
    const ms = await until(page, "", "$('.card')");
    // Or the next load would wait for the daemon to finish this one's list.
    await until(page, "", `${done} === "10,000"`);
    return ms;
  };
  report("load → first cards, 10,000 tasks", await medianOf(5, firstCards));
  report("load → all of them", await load("/", `${done} === "10,000"`));
  const type = (text) => `$('#search').value = "${text}"; $('#search').dispatchEvent(new Event("input"))`;
  const search = (run) => until(page, type(`#${run + 1}`), `$('.card .id')?.textContent === "#${run + 1}"`);
  report("search → shown, 10,000 tasks", await medianOf(9, search));
  await until(page, type(""), `${done} === "10,000"`);
  await scrolling("the column", page, "[aria-label=Done] .scroll", 100);
  const discard = async (run) => {
    const shown = until(page, "0", `${done} === "9,99${9 - run}"`);
    await xone.call("task.discard", { id: run + 2 });
    return shown;
  };
  report("command → card moved, 10,000 tasks", await medianOf(9, discard));
  report("load → morning view, 10,000 tasks", await load("/morning", "$('.stack')"));
  await browser.close();
}

async function transcript(t) {
  const xone = await startConfined(t, { agents: { a: shell("touch out") } });
  await xone.finish(repository());
  const { page, browser } = await openBoard(t, xone);
  for (const count of [10_000, 100_000]) {
    await xone.kill("SIGTERM");
    lengthen(xone, count);
    await xone.start();
    report(
      `load → end of a transcript of ${grouped(count)} events`,
      await loader(page)("/tasks/1/transcript", "$('.entry')"),
    );
    report("all of its events read", await until(page, "$('.earlier button').click()", "!$('.earlier')"));
    await scrolling("it", page, "#pane", -100);
  }
  report("the page's heap then", (await page.evaluate("performance.memory.usedJSHeapSize")) / 2 ** 20, undefined, "MB");
  await browser.close();
}

async function queue(t) {
  const xone = await startConfined(t, { agents: { a: shell("touch out") } });
  await xone.call("queue.pause");
  await xone.add(repository());
  const { page, browser } = await openBoard(t, xone);
  for (const count of [1000, 10_000]) {
    await xone.kill("SIGTERM");
    fill(xone, count);
    await xone.start();
    const size = `${grouped(count)} queued`;
    const all = `$('[aria-label=Queued] .count')?.textContent === "${grouped(count)}"`;
    report(`load → cards, ${size}`, await loader(page)("/", all));
    const isFirst = (id) => `$('.card .id').textContent === "#${id}"`;
    const shown = until(page, "0", isFirst(count));
    await xone.call("task.move", { id: count, first: true });
    report(`move from elsewhere → shown, ${size}`, await shown);
    await page.locator(".card").first().focus();
    const press = (key) => `dispatchEvent(new KeyboardEvent("keydown", { key: "${key}" }))`;
    const move = (run) =>
      run % 2 ? until(page, press("K"), isFirst(count)) : until(page, press("J"), `!(${isFirst(count)})`);
    report(`move by key → shown, ${size}`, await medianOf(9, move));
  }
  await browser.close();
}

async function diffs(t) {
  const lines = `seq $((20 * $(cat count))) | awk '{ f = int((NR - 1) / 20) ".js"; print "const n = " $1 ";" > f } NR % 20 == 0 { close(f) }'`;
  const xone = await startConfined(t, { agents: { a: shell(lines) } });
  const { page } = await openBoard(t, xone);
  for (const count of [500, 5000]) {
    const { id } = await xone.finish(repository({ count: `${count}` }));
    report(`load → diff of ${grouped(count)} files of 20 lines`, await loader(page)(`/tasks/${id}/diff`, "$('.line')"));
    report("a file of it folded", await until(page, "$('#row-0').click()", "$('[aria-expanded=false]')"));
    await scrolling("it", page, "#pane", 100);
  }
}
