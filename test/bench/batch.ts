import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { repository, scratch } from "../support/scratch.ts";
import { shell } from "../support/xone.ts";
import { median, report, startConfined, xonectl } from "./measure.ts";

/** `add --file` over five projects. With one slot, which is taken, nothing runs and the queue is not paused. */
export async function batch(t) {
  const xone = await startConfined(t, { concurrency: 1, agents: { a: shell("sleep 600") } });
  const projects = Array.from({ length: 5 }, () => repository());
  await xone.when((await xone.add(projects[0])).id, ({ stage }) => stage === "turn");

  const fileOf = (count, isChain) => {
    const task = (_, n) => {
      const after = isChain && n > 0 ? `after: Task number ${n - 1}\n` : "";
      return `## Task number ${n}\nproject: ${projects[n % 5]}\n${after}\n${"Some words about it. ".repeat(20)}\n`;
    };
    const file = join(scratch(), "tasks.md");
    writeFileSync(file, Array.from({ length: count }, task).join("\n"));
    return file;
  };
  const add = (file) => xonectl(xone, "add", "--file", file);
  for (const isChain of [false, true]) {
    const name = (count) => `add --file, CLI, ${count} tasks${isChain ? " in one chain" : ""}`;
    const small = await median(3, () => add(fileOf(500, isChain)));
    report(name("500"), small);
    report(name("2,000"), await median(1, () => add(fileOf(2000, isChain))), ["500 tasks", small]);
  }
  const known = fileOf(500, false);
  report("add --file, CLI, the same 500 tasks again", await median(3, () => add(known)));
}
