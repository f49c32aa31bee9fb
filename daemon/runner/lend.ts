import { secretsOf } from "../agents/agents.ts";
import type { Bench } from "../gate/checks.ts";
import { type Site, siteAt } from "../process/site.ts";
import type { Project } from "../project/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Parts } from "./parts.ts";
import type { Runner } from "./runner.ts";
import { runCacheOf } from "./runs.ts";

/** Work that is no task's attempt, and what can end it. */
export interface Errand extends Parts {
  runner: Runner;
  signal: AbortSignal;
}

type Place = { projectId: number; project: Project };

/** Lends `use` one of the project's workspaces, and the site at it. */
export async function inWorkspace<Value>(
  { runner, config, paths }: Errand,
  place: Place & { kind: Workspace["kind"]; readable?: string[] },
  use: (workspace: Workspace, site: Site) => Promise<Value>,
): Promise<Value> {
  const workspace = runner.pool.acquire(place.projectId, place.kind);
  try {
    return await use(workspace, siteAt({ readable: [], ...place, workspace, config: config.current, paths }));
  } finally {
    runner.pool.release(workspace);
  }
}

/** Lends `use` a check workspace, as a bench that emits nothing. */
export function withBench<Value>(errand: Errand, { projectId, project }: Place, use: (bench: Bench) => Promise<Value>) {
  const { store, config, signal } = errand;
  const cache = runCacheOf(store, projectId, secretsOf(config.current));
  return inWorkspace(errand, { projectId, project, kind: "check" }, (workspace, site) =>
    use({ project, workspace, site, config: config.current, cache, signal, emit: () => {} }),
  );
}
