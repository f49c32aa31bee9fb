import { version } from "../../../shared/version.ts";
import { examine } from "../../doctor/examine.ts";
import { about } from "../../doctor/finding.ts";
import { withHolds } from "../../doctor/holds.ts";
import type { Handler } from "../handler.ts";

export const doctor: Handler<"daemon.doctor"> = async (params, { paths, queue }) => {
  // If the person has just mended the sandbox, the queue should learn of it too.
  const [findings] = await Promise.all([examine(paths, params), queue.checkSandbox()]);
  const daemon = about("daemon").ok(`Version ${version} on Node ${process.versions.node}, pid ${process.pid}`);
  return [daemon, ...withHolds(findings, queue.holds())];
};
