import { shell } from "../support/xone.ts";
import { median, quantile, report, repositoryOf, startConfined, xonectl } from "./measure.ts";

/** The verbs that read or change one task's commits, on a small diff and a large one. */
export async function deciding(t) {
  const edit = (limit) => shell(`git ls-files src | head -${limit} | while read file; do echo more >> $file; done`);
  const xone = await startConfined(t, { agents: { 5: edit(5), 5000: edit(5000) } });
  const project = repositoryOf(5000);
  for (const agent of ["5", "5000"]) {
    const { id } = await xone.finish(project, "Edit", { agent });
    const size = `${Number(agent).toLocaleString("en")} files changed`;
    report(`diff, CLI, ${size}`, await median(9, () => xonectl(xone, "diff", id)));
    report(`diff, RPC, ${size}`, await median(9, () => xone.call("task.diff", { id })));
    report(`timeline, CLI, ${size}`, await median(9, () => xonectl(xone, "timeline", id)));
    report(`rewind, CLI, ${size}`, await median(9, (run) => xonectl(xone, "rewind", id, run % 2)));
  }
}

export async function load(t) {
  const stream = shell("while :; do echo a line of output; sleep 0.005; done");
  const write = shell("mkdir out; cd out; seq 10000 | while read n; do echo $n > $n; done");
  const xone = await startConfined(t, { concurrency: 5, agents: { stream, write } });
  for (let n = 0; n < 4; n++) await xone.add(repositoryOf(10), "Stream", { agent: "stream" });
  const { id } = await xone.add(repositoryOf(10), "Write", { agent: "write" });
  const times = [];
  for (let task = null; !task || ["queued", "running"].includes(task.state);) {
    const started = performance.now();
    task = await xone.get(id);
    times.push(performance.now() - started);
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
  report("RPC p99, 4 agents streaming, 10,000-file commit", quantile(times, 0.99));
}
