import * as z from "zod";
import { Finding, Status } from "../status.ts";
import { method, path, word } from "./params.ts";

export const daemonMethods = {
  "daemon.status": method("read", "Describe the daemon and its queue", {}, Status),
  "daemon.shutdown": method(
    "write",
    "Cut every turn, commit its work and exit. The connection closes once the lock is free",
    {},
    z.object({ pid: z.int(), running: z.int() }),
  ),
  "daemon.doctor": method(
    "write",
    "Check all that a task needs, in the daemon's own environment",
    {
      project: path.optional(),
      trial: z.boolean().optional().describe("Ask each agent for one word, which costs a few tokens. Default: true"),
    },
    z.array(Finding),
  ),
  "daemon.gc": method(
    "write",
    "Remove old discarded tasks, the checkpoints of merged tasks, and idle workspaces",
    {
      olderThan: word
        .optional()
        .describe('How long a discarded task is kept, such as "7d". Default: "30d". "0" keeps none'),
      dryRun: z.boolean().optional().describe("Only say what would be removed"),
    },
    z.object({
      items: z.array(
        z.object({
          kind: z.enum(["task", "checkpoints", "workspace"]),
          task: z.int().nullable(),
          description: z.string(),
          withheld: z
            .array(z.string())
            .optional()
            .describe("The files, stashes and branches of a task that go with it"),
          bytes: z.int().nullable().describe("Null where git's own gc frees the space, later"),
          kept: z.string().nullable().describe("Why it is not removed after all"),
        }),
      ),
      bytes: z.int(),
    }),
  ),
  "rpc.discover": method("read", "Describe these methods in OpenRPC", {}, z.record(z.string(), z.unknown())),
  "project.inspect": method(
    "write",
    "Say how a folder's tasks would be set up and checked",
    { project: path },
    z.object({
      project: z.string(),
      target: z.string(),
      setup: z.string().nullable(),
      checks: z.array(z.string()),
      configured: z.boolean().describe("The project has a xone.toml"),
    }),
  ),
};
