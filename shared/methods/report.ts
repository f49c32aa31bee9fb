import * as z from "zod";
import { Report, Stats } from "../report.ts";
import { State } from "../task.ts";
import { id, method, path, word } from "./params.ts";
import { commit } from "./task.ts";

const past = (what: string) => word.optional().describe(`${what}, such as "12h", "3d", "22:00" or "2027-01-05"`);

export const reportMethods = {
  "report.get": method(
    "read",
    "Say what needs the person, and what happened in a period. Default: since the last report.mark",
    {
      since: past("The period's start"),
      until: past("Its end"),
      limit: z.int().positive().optional().describe("The most tasks in each list. Default: 50"),
    },
    Report,
  ),
  "report.mark": method(
    "write",
    "Note that the person has read a report, so that the next period starts where it ended",
    { until: z.iso.datetime().describe("That report's `period.until`") },
    z.object({ reportedAt: z.iso.datetime() }),
  ),
  "report.stats": method(
    "read",
    "Count outcomes, time and spend by agent and by project",
    { since: past("Only tasks added since") },
    Stats,
  ),
  "task.count": method(
    "read",
    "Count the tasks in each state, and the done ones that have landed",
    { project: path.optional().describe("Only the project that holds this folder") },
    z.object({ states: z.record(State, z.int()), landed: z.int() }),
  ),
  "task.look": method(
    "write",
    "Note that the person has seen a task's diff, for task.diff with `new`",
    { id, commit: commit.describe("That diff's `to`") },
    z.object({ at: z.iso.datetime() }),
  ),
};
