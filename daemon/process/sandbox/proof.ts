import { existsSync, readFileSync } from "node:fs";
import { mkdir, mkdtemp, realpath } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../../../shared/errors.ts";
import type { Paths } from "../../../shared/paths.ts";
import type { UserConfig } from "../../config/user.ts";
import { removeTree } from "../../files/tree.ts";
import { runChild } from "../child.ts";
import { withDeadline } from "../deadline.ts";
import { siteAt } from "../site.ts";
import { type SandboxFault, sandboxFault } from "./fault.ts";
import { SandboxError, sandboxProgram } from "./launch.ts";

export type { SandboxFault };

const LIMIT_SECONDS = 10;

/** Why children cannot be confined here; null if they can. Never rejects. */
export async function proveSandbox(config: UserConfig, paths: Paths): Promise<SandboxFault | null> {
  const trouble = await tryWrites(config, paths).catch((error) =>
    error instanceof SandboxError ? error.detail : messageOf(error),
  );
  if (trouble === null) return null;
  return sandboxFault({
    trouble,
    platform: process.platform,
    installed: sandboxProgram() !== null,
    system: textOf("/etc/os-release"),
    appArmor: textOf("/proc/sys/kernel/apparmor_restrict_unprivileged_userns").trim() === "1",
    config: paths.config,
  });
}

async function tryWrites(config: UserConfig, paths: Paths): Promise<string | null> {
  await mkdir(paths.workspaces, { recursive: true });
  const folder = await realpath(await mkdtemp(join(paths.workspaces, "proof-")));
  try {
    const [root, meta, outside] = [join(folder, "root"), join(folder, "meta"), join(folder, "outside")];
    await Promise.all([mkdir(root), mkdir(outside)]);
    const place = { workspace: { root, meta }, project: null, readable: [outside], paths };
    const site = siteAt({ ...place, config: { ...config, sandbox: true } });
    const command = ["/bin/sh", "-c", 'echo > written; echo > "$0/written"', outside];
    const timedOut = await withDeadline({ limitMs: LIMIT_SECONDS * 1000 }, async (signal) => {
      await runChild(site, { command, signal, onOutput() {} });
      return signal.aborted;
    });
    if (timedOut) return `it did not finish within ${LIMIT_SECONDS} s`;
    if (existsSync(join(outside, "written"))) return "it let through a write outside the workspace";
    return existsSync(join(root, "written")) ? null : "it stopped a write inside the workspace";
  } finally {
    await removeTree(folder);
  }
}

const textOf = (file: string) => (existsSync(file) ? readFileSync(file, "utf8") : "");
