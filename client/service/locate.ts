import { existsSync } from "node:fs";
import { type Paths, usualState } from "../../shared/paths.ts";
import { launchdService } from "./launchd.ts";
import type { Service } from "./service.ts";
import { systemdService } from "./systemd.ts";

/** Each state folder has a service of its own, so a trial under XONE_HOME never starts or replaces the usual one. */
export async function serviceOf({ state }: Paths): Promise<Service> {
  const { createHash } = await import("node:crypto");
  const suffix = state === usualState() ? "" : `-${createHash("sha256").update(state).digest("hex").slice(0, 8)}`;
  return (process.platform === "darwin" ? launchdService : systemdService)(`xone${suffix}`);
}

export async function installedService(paths: Paths): Promise<Service | null> {
  const service = await serviceOf(paths);
  return existsSync(service.file) ? service : null;
}
