import { connectMcp } from "../support/mcp.ts";
import { repository } from "../support/scratch.ts";
import { shell } from "../support/xone.ts";
import { fill } from "./listing.ts";
import { median, report, startConfined, succeed } from "./measure.ts";

export async function mcp(t) {
  const xone = await startConfined(t, { agents: { a: shell("echo done; touch out") } });
  const project = repository();
  await xone.finish(project);
  await xone.call("queue.pause");
  const node = ["node -e 0", await median(15, () => succeed([process.execPath, "-e", "0"], xone.env))];
  report("MCP, start → initialised", await median(9, () => connectMcp(t, xone, project)), node);

  const { text } = await connectMcp(t, xone, project);
  const calls = {
    list_tasks: {},
    get_task: { id: 1 },
    get_log: { id: 1 },
    get_diff: { id: 1 },
    add_task: { brief: "Work" },
  };
  const everyTool = async (stored) => {
    for (const [name, input] of Object.entries(calls)) {
      report(`${name}, MCP, ${stored} stored`, await median(20, () => text(name, input)));
    }
  };
  await everyTool("1 task");
  await xone.kill("SIGTERM");
  fill(xone, 10_000);
  await xone.start();
  await everyTool("10,000 tasks");
  report("size of list_tasks, 10,000 tasks stored", (await text("list_tasks")).length / 1024, undefined, "KB");
}
