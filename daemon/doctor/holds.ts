import type { Finding } from "../../shared/status.ts";
import type { Hold } from "../../shared/task.ts";
import { about, isFault } from "./finding.ts";

/** An agent with no fault may still be held, and its tasks would then not start. Says so after that agent. */
export function withHolds(findings: Finding[], holds: Hold[]): Finding[] {
  const ofAll = holds.filter(({ agent, code }) => agent === null && code === "budget");
  const each = findings.flatMap((finding) => {
    const hold = holds.find(({ agent }) => agent !== null && finding.subject === `agent ${agent}`);
    return hold && !isFault(finding) ? [finding, about("hold").warning(hold.message, null)] : [finding];
  });
  return [...each, ...ofAll.map(({ message }) => about("hold").warning(message, null))];
}
