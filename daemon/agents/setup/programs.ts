import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";

/** Where `program` is on a PATH, or itself if it is absolute; null if nothing there can be run. Runs nothing. */
export function locateProgram(program: string, path = process.env.PATH ?? ""): string | null {
  // A relative folder would be looked up in a workspace, where an agent may have put anything.
  const folders = path.split(delimiter).filter(isAbsolute);
  const candidates = isAbsolute(program) ? [program] : folders.map((folder) => join(folder, program));
  return candidates.find(isProgram) ?? null;
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** A daemon keeps the PATH that it was started with. */
export const RESTART_FOR_PATH =
  "If your shell finds it, run xonectl shutdown, or xonectl service install if you use the service: the next daemon gets your PATH.";
