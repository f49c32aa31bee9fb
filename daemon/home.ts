import { chmodSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { Refusal } from "../shared/errors.ts";
import { type Paths, resolvePaths } from "../shared/paths.ts";

const SHARED_FOLDER = 0o1000;

/** Makes the state folder, for this user alone. Tasks get paths without symlinks, which confinement relies on. */
export function openHome(): Paths {
  const paths = resolvePaths();
  mkdirSync(paths.state, { recursive: true, mode: 0o700 });
  if (statSync(paths.state).mode & SHARED_FOLDER) {
    throw new Refusal("config", `${paths.state} is shared with other users.`, "Set XONE_HOME to a folder of its own.");
  }
  chmodSync(paths.state, 0o700);
  const state = realpathSync(paths.state);
  const real = (path: string) => join(state, relative(paths.state, path));
  return {
    ...paths,
    state,
    inbox: real(paths.inbox),
    tasks: real(paths.tasks),
    workspaces: real(paths.workspaces),
    adapters: real(paths.adapters),
  };
}
