import type { Policy, Rule } from "./policy.ts";

/** Where bubblewrap writes the pid of the sandbox's first process. */
export const INFO_FD = 4;

/**
 * The command is pid 1, so bubblewrap exits only when every process inside is gone. It has a session of its own, so
 * that a signal can reach it without ending bubblewrap, and with that everything, at once.
 */
const PROCESSES = ["--unshare-pid", "--as-pid-1", "--new-session", "--die-with-parent", "--unshare-ipc"];

export function bubblewrapArguments({ rules, links }: Policy, cwd: string): string[] {
  const hidden = rules.filter(({ access, folder }) => access === "none" && folder);
  const [whole, parts] = [rules.find(({ path }) => path === "/"), rules.filter(({ path }) => path !== "/")];
  return [
    ...[...PROCESSES, "--cap-drop", "ALL", "--info-fd", String(INFO_FD)],
    ...[whole?.access === "write" ? "--bind" : "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
    ...parts.flatMap(mount),
    ...links.flatMap(({ path, target }) => ["--symlink", target, path]),
    // Last, since mount points are made in them.
    ...hidden.flatMap(({ path }) => ["--remount-ro", path]),
    ...["--chdir", cwd],
  ];
}

function mount({ path, access, folder, source = path }: Rule): string[] {
  if (source === null || (access === "none" && folder)) return ["--tmpfs", path];
  // A device on such a mount cannot be opened.
  if (access === "none") return ["--ro-bind", "/dev/null", path];
  if (access === "read") return ["--ro-bind", source, path];
  return [path.startsWith("/dev/") ? "--dev-bind" : "--bind", source, path];
}
