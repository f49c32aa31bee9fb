import * as z from "zod";
import { LandResult, Stack } from "../landing.ts";
import { Task } from "../task.ts";
import { id, method, path, word } from "./params.ts";

const project = path.optional().describe("Only the project that holds this folder");

const selection = {
  ids: z.array(id).min(1).optional().describe("Their predecessors land too"),
  all: z.boolean().optional(),
  project: project.describe("With all, only the project that holds this directory"),
  target: word.optional().describe("With all, only the tasks for this branch"),
  only: z.array(id).optional().describe("With all, only these tasks. Unlike ids, it does not count as naming them"),
};

export const landingMethods = {
  "stack.get": method(
    "read",
    "Say which done tasks land together, for each project and target",
    { project, wait: z.boolean().optional().describe("First check all that there is a free slot for") },
    z.array(Stack),
  ),
  "stack.watch": method(
    "read",
    "Return the stacks, then send them all as a stack.event notification when one changes",
    {},
    z.array(Stack),
  ),
  "task.landable": method("read", "List the tasks that task.land would take, in its order", selection, z.array(Task)),
  "task.land": method(
    "write",
    "Put done tasks on their targets. Give ids or all. Progress comes as land.event notifications",
    {
      ...selection,
      pr: z.boolean().optional().describe("Push each task's branch and open a pull request instead"),
      noVerify: z.boolean().optional().describe("Run no commit hook"),
    },
    LandResult,
  ),
  "task.undo": method(
    "write",
    "Revert a landed task with a new commit on its target, and park it",
    { id, noCheck: z.boolean().optional().describe("Revert it even if the project's checks then fail") },
    Task.extend({ revert: z.string().nullable().describe("Null if the target needed no change") }),
  ),
};
