import type { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { methods } from "../../shared/methods.ts";
import { ask, withDaemon } from "../cli/daemon.ts";
import { asRefusal } from "../cli/failure.ts";
import type { Connection } from "../connection.ts";
import { cardOf, listOf, rowOf } from "./tasks.ts";
import { logOf, patchOf } from "./texts.ts";

const LISTED = 10;
const EVENTS = 500;

// Each tool picks its params, so that one which the daemon gains is not offered unseen. Left out on purpose: `check` is
// a shell command, `attach` reads any file, and `agent`, `judge`, `noCheck` and the waivers decide what done means.
const { project } = methods["task.add"].params.shape;
const add = methods["task.add"].params
  .pick({ brief: true, title: true, after: true, at: true, onto: true })
  .extend({ project: project.optional().describe("A folder in a git repository. Default: the server's own folder") });
const list = methods["task.list"].params.pick({ state: true, project: true, limit: true });
const diff = methods["task.diff"].params
  .pick({ id: true, stat: true })
  .extend({ offset: z.int().nonnegative().optional().describe("Where to go on, as the last answer said") });
const log = methods["task.log"].params.pick({ id: true, after: true });
const feedback = methods["task.feedback"].params.pick({ id: true, text: true });

export function offerTools(server: McpServer): void {
  function offer<Input extends z.ZodObject>(
    name: string,
    access: "read" | "write",
    description: string,
    input: Input,
    run: (input: z.infer<Input>) => Promise<string | object>,
  ) {
    const inputSchema: z.ZodObject = input;
    const annotations = { readOnlyHint: access === "read", destructiveHint: false };
    server.registerTool(name, { description, inputSchema, annotations }, async (given) => {
      try {
        const answer = await run(given as z.infer<Input>);
        return { content: [{ type: "text", text: typeof answer === "string" ? answer : JSON.stringify(answer) }] };
      } catch (error) {
        const { message, next } = asRefusal(error);
        return { isError: true, content: [{ type: "text", text: `${message}\nThe person's next step: ${next}` }] };
      }
    });
  }

  offer(
    "add_task",
    "write",
    "Queue a task. Its agent sees only the brief and the repository, so say what to do and how to tell that it is done.",
    add,
    async ({ project = process.cwd(), ...given }) => {
      const task = await ask("task.add", { project, ...given });
      return { ...rowOf(task), branch: task.branch, notes: task.notes };
    },
  );
  offer(
    "list_tasks",
    "read",
    `List tasks, ${LISTED} of each state unless told otherwise, with the whole queue's counts and holds.`,
    list,
    ({ limit = LISTED, ...filter }) =>
      withDaemon(async (daemon) =>
        listOf(
          ...(await Promise.all([daemon.call("daemon.status", {}), daemon.call("task.list", { ...filter, limit })])),
        ),
      ),
  );
  offer(
    "get_task",
    "read",
    "Read a task: its brief, why it waits or is parked, its caveats, and what the checks and the judge found.",
    methods["task.get"].params,
    async (params) => cardOf(await ask("task.get", params)),
  );
  offer("get_diff", "read", "Read what a task changed, a page at a time.", diff, async ({ offset = 0, ...params }) =>
    patchOf(await ask("task.diff", params), offset),
  );
  offer(
    "get_log",
    "read",
    "Read the end of a task's transcript or, with `after`, a page from there on. 0 is the start.",
    log,
    async ({ id, after }) => logOf(await withDaemon((daemon) => readEvents(daemon, id, after)), after === undefined),
  );
  offer(
    "send_feedback",
    "write",
    `${methods["task.feedback"].summary}. If the task asks a question, pass on the person's answer and never invent one.`,
    feedback,
    async (params) => rowOf(await ask("task.feedback", params)),
  );
}

/** The daemon ends a page by its size, which may be after a few events. */
async function readEvents(daemon: Connection, id: number, after: number | undefined) {
  const log = await daemon.call("task.log", after === undefined ? { id, tail: EVENTS } : { id, after });
  while (log.more && log.events.length < EVENTS) {
    const { events, more } = await daemon.call("task.log", { id, after: log.events.at(-1)?.seq });
    log.events.push(...events);
    log.more = more;
  }
  return log;
}
