import { messageOf, Refusal } from "../../../shared/errors.ts";
import { Duration } from "../../config/duration.ts";
import type { Item } from "../../gc/item.ts";
import { deleteUnusedBaseRefs, discardedTasks, mergedCheckpoints } from "../../gc/tasks.ts";
import { listIdleWorkspaces } from "../../gc/workspaces.ts";
import type { Handler } from "../handler.ts";

export const gc: Handler<"daemon.gc"> = async ({ olderThan = "30d", dryRun }, daemon) => {
  const { store, runner, log } = daemon;
  const age = /^0[a-z]*$/.test(olderThan) ? 0 : Duration.safeParse(olderThan).data;
  if (age === undefined)
    throw new Refusal("invalid", `"${olderThan}" is not a duration.`, 'Write one such as "7d", or 0.');

  await daemon.landing.keeper.refresh();
  const expiry = new Date(Math.max(0, Date.now() - age));
  const isDiskFull = runner.disk.check();
  const items: Item[] = [];
  // Workspaces first: removing them writes nothing, so it works on a full disk and makes room for the rest.
  const kinds = [
    listIdleWorkspaces(daemon, { pool: runner.pool, isDiskFull, expiredTaskIds: store.waste.discardedBefore(expiry) }),
    discardedTasks(daemon, expiry),
    mergedCheckpoints(daemon),
  ];
  for (const candidates of kinds) {
    for await (const { remove, ...item } of candidates) {
      items.push({ ...item, kept: item.kept ?? (dryRun ? null : await remove().catch(messageOf)) });
    }
  }
  if (!dryRun) await deleteUnusedBaseRefs(daemon).catch((err) => log.warn({ err }, "cannot delete unused base refs"));
  if (!dryRun && store.isWritable()) store.shrink();
  return { items, bytes: items.reduce((sum, { bytes, kept }) => sum + (kept === null ? (bytes ?? 0) : 0), 0) };
};
