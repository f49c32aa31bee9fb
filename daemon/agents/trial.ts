import { mkdir, mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../../shared/errors.ts";
import type { Paths } from "../../shared/paths.ts";
import { formatDuration } from "../config/duration.ts";
import type { UserConfig } from "../config/user.ts";
import { removeTree } from "../files/tree.ts";
import { siteAt } from "../process/site.ts";
import type { Outage, TurnResult } from "./agent.ts";
import { loadAgent } from "./agents.ts";
import { askOnce, type Question } from "./once.ts";

const LIMIT_MS = 90_000;

/** Asks an agent for one word, in an empty folder and confined as for a task. That costs a few tokens. Never rejects. */
export async function tryAgent(
  name: string,
  { config, paths }: { config: UserConfig; paths: Paths },
  { signal, emit = () => {} }: Partial<Pick<Question, "signal" | "emit">> = {},
): Promise<TurnResult> {
  let folder: string | undefined;
  try {
    await mkdir(paths.workspaces, { recursive: true });
    folder = await mkdtemp(join(paths.workspaces, "trial-"));
    const workspace = { root: join(folder, "empty"), meta: join(folder, "meta") };
    await Promise.all([mkdir(workspace.root), mkdir(workspace.meta)]);
    const agent = config.agents.get(name);
    // Whoever asks tries again in their own time.
    const impatient = agent?.kind === "model" ? new Map([[name, { ...agent, retries: 0 }]]) : config.agents;
    const result = await askOnce(await loadAgent(name, { ...config, agents: impatient }, paths), {
      role: agent?.kind === "command" ? "worker" : "judge",
      site: siteAt({ workspace, project: null, readable: [], config, paths }),
      instructions: "This is a test of the connection, and there is no task. Use no tool.",
      request: { text: "Reply with the word OK.", attachments: [], carries: [] },
      limitMs: LIMIT_MS,
      emit,
      signal,
    });
    const silence = `It gave no answer within ${formatDuration(LIMIT_MS)}.`;
    return result ?? failed(silence, { code: "unavailable", until: null });
  } catch (error) {
    return failed(messageOf(error));
  } finally {
    if (folder) await removeTree(folder).catch(() => {});
  }
}

function failed(detail: string, outage?: Outage): TurnResult {
  return { outcome: "cut", cause: "error", detail, message: "", outage };
}
