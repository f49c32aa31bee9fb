import { inBackground } from "../client/run.ts";

/** Runs `xonectl web`, and resolves once it has printed its address. */
export async function startBridge(t, xone, args = []) {
  const cli = inBackground(t, xone, ["web", "--no-open", ...args]);
  await cli.prints(/\n/);
  const url = new URL(cli.stdout.split("\n")[0] || cli.stderr);
  return { cli, url, code: url.hash.replace("#code=", "") };
}
