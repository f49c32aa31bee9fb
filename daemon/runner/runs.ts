import type { Run, RunCache } from "../gate/checks.ts";
import type { Store } from "../store/store.ts";
import { redactAll } from "./redact.ts";

export function runCacheOf(store: Store, projectId: number, secrets: string[]): RunCache {
  return {
    find: async (key) => store.runs.find<Run>(projectId, key),
    put: async (key, run) => store.write(() => store.runs.put(projectId, key, redactAll(run, secrets))),
  };
}
