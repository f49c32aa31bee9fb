import { resolve } from "node:path";
import type { PermissionOption, RequestPermissionResponse } from "@agentclientprotocol/sdk";
import { contains } from "../../process/sandbox/policy.ts";
import type { TurnContext } from "../agent.ts";
import type { Call } from "./wire.ts";

const READING = ["read", "search", "think"];
const WRITING = ["edit", "delete", "move"];

export const onlyReads = ({ kind = "other" }: Call) => READING.includes(kind);
export const writesFiles = ({ kind = "other" }: Call) => WRITING.includes(kind);

/** The absolute paths that a call names. */
export function pathsOf({ content = [], locations = [] }: Call, cwd: string): string[] {
  const diffs = content.filter((part) => part.type === "diff");
  return [...new Set([...diffs, ...locations].map(({ path }) => resolve(cwd, path)))];
}

/**
 * Why a call is refused; null if it is allowed. This sees only what the agent says of the call, and a command says
 * nothing of what it will touch: the sandbox is what holds.
 */
export function objectionTo(call: Call, { role, site }: Pick<TurnContext, "role" | "site">): string | null {
  const staysIn = (folders: string[]) =>
    pathsOf(call, site.cwd).every((path) => folders.some((folder) => contains(folder, path)));
  if (role === "judge") {
    if (!onlyReads(call)) return "a judge may only read";
    return staysIn([site.root, ...site.readable]) ? null : "it reads outside the workspace";
  }
  const own = site.confined ? [site.root, "/tmp", site.bounds.temp] : [site.root];
  return writesFiles(call) && !staysIn(own) ? "it writes outside the workspace" : null;
}

/** Never an option for always, which the agent would remember beyond this task. */
export function answer(options: PermissionOption[], allow: boolean): RequestPermissionResponse {
  const find = (kind: PermissionOption["kind"]) => options.find((option) => option.kind === kind);
  const option = (allow ? find("allow_once") : undefined) ?? find("reject_once");
  return { outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" } };
}
