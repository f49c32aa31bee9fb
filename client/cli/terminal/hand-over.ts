import { type SpawnSyncOptions, spawnSync } from "node:child_process";

export const NOT_FOUND = "was not found";

/**
 * Hands the terminal to a program that the person named, such as `less -S` or `code --wait`.
 * Returns how it failed, or null. Ctrl-C belongs to the program while it runs.
 */
export function handOver(command: string, args: string[], options: SpawnSyncOptions): string | null {
  const ignore = () => {};
  process.on("SIGINT", ignore);
  const { status, signal } = spawnSync("sh", ["-c", `${command} "$@"`, "sh", ...args], options);
  process.off("SIGINT", ignore);
  if (status === 0) return null;
  return status === 127 ? NOT_FOUND : `ended with ${signal ?? `exit code ${status}`}`;
}
