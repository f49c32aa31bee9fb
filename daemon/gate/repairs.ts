import type { Reason, Task } from "../../shared/task.ts";
import type { Failure } from "./decide.ts";

/** What differs between two runs of the same failure: commits, times and temporary names. Counts do tell them apart. */
const NOISE =
  /\b[0-9a-f]{12,}\b|\b0x[0-9a-f]+|\d+(\.\d+)? ?(ms|s|sec|secs|seconds)\b|\d+\.\d+|duration\w*:? \d+|\d[\d:T_-]{7,}Z?|\/tmp\/\S+|check-\d+/g;

/** The work may well be right, so pressing the agent further would only invite a cheat. */
const ASKED_ONCE: Reason["code"][] = ["base-failing", "tests-changed"];

const EXPLANATION_LENGTH = 800;

/** Why the agent gets no further repair, as a sentence that may be empty; null if it gets one. */
export function whyRepairsEnd(failure: Failure, earlier: Failure[], allowed: number): string | null {
  const { code } = failure.reason;
  if (failure.findings === "") return "";
  if (ASKED_ONCE.includes(code) && earlier.some(({ reason }) => reason.code === code)) return "";
  if (earlier.at(-1)?.findings.replace(NOISE, "") === failure.findings.replace(NOISE, "")) {
    return "The same failure came back after a repair.";
  }
  const spent = earlier.length;
  if (spent < allowed) return null;
  return spent === 0 ? "" : `${spent === 1 ? "One repair" : `${spent} repairs`} did not mend it.`;
}

/** The reason with which a task parks after `failure`, which followed the `earlier` ones. */
export function afterRepairs(
  { id, turns }: Pick<Task, "id" | "turns">,
  failure: Failure,
  earlier: Failure[],
  why: string,
): Reason {
  const { reason } = failure;
  const said = reason.code === "tests-changed" && turns.at(-1)?.message.trim().slice(-EXPLANATION_LENGTH);
  const green = [...earlier, failure].findLast((each) => each.reason.code === "judge-rejected" && each.checked);
  const parts = [reason.message, why, said && `The agent says: ${said}`, green && offer(id, green, green === failure)];
  const isLong = said || parts.join().includes("\n");
  return { ...reason, message: parts.filter(Boolean).join(isLong ? "\n" : " ") };
}

/** The judge is asked only about a commit that passed all else. */
function offer(id: number, { commit, reason }: Failure, isHead: boolean): string {
  const short = commit.slice(0, 12);
  if (isHead) return `The checks pass at ${short}. To take it with these findings open: xonectl accept ${id}`;
  const take = `xonectl rewind ${id} ${short} && xonectl accept ${id}`;
  return `The checks last passed at ${short}. ${reason.message}\nTo take that commit with these findings open: ${take}`;
}
