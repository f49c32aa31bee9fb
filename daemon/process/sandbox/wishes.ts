import type { OwnFiles, Site } from "../site.ts";
import type { Access, Origin, Wish } from "./policy.ts";

/** What the machine holds at the moment of a command. */
export interface Surroundings {
  /** Whether the sandbox can show one folder in place of another, as bubblewrap can. */
  mounts: boolean;
  /** Credential stores and the checkout's `.env` files. */
  secrets: string[];
  /** Symlinks in those stores, as a dotfile manager makes them. */
  linked: string[];
  /** Unix sockets on which something listens. */
  sockets: string[];
  /** Settings files, each with a copy that lacks its tokens. */
  filtered: Copy[];
  /** `OwnFiles.copied`, each with its copy. Without `mounts` there are none, and the originals are read-only. */
  copied: Copy[];
  /** Writable folders that hold a frozen symlink, with the symlinks and the other entries in them. */
  rebuilt: { path: string; entries: string[]; links: string[] }[];
}

export interface Copy {
  path: string;
  source: string;
}

/** Name lookup, and the system itself on NixOS and Guix. */
const NEEDED_IN_RUN = [
  "/etc/resolv.conf",
  ...["systemd/resolve", "nscd", "current-system", "opengl-driver"].map((name) => `/run/${name}`),
];

const each = (origin: Origin, access: Access, paths: string[]): Wish[] =>
  paths.map((path) => ({ path, access, origin }));

/** All that is asked of the sandbox, the weakest claim first. */
export function wishesOf(site: Site, own: OwnFiles, around: Surroundings): Wish[] {
  const { bounds } = site;
  const system: Wish[] = [
    // A read-only mount does not stop a connection to a socket, and most sockets are in these.
    { path: "/run", access: "none", origin: "system" },
    { path: "/tmp", access: "write", origin: "system", source: bounds.temp },
    { path: "/var/tmp", access: "write", origin: "system", source: null },
  ];
  const frozen = own.frozen.map(({ path }) => path);
  return [
    ...(around.mounts ? system : []),
    ...each("needed", "read", [...NEEDED_IN_RUN, bounds.home, ...bounds.repository, ...bounds.programs]),
    ...each("project", "read", bounds.repository),
    ...each("socket", "none", around.sockets),
    ...each("linked", "none", around.linked),
    ...each("secret", "none", around.secrets),
    ...around.filtered.map((copy): Wish => ({ ...copy, access: "read", origin: "secret" })),
    ...each("person", "read", bounds.readable),
    ...each("person", "write", bounds.writable),
    ...each("xone", "none", bounds.xone),
    ...each("agent", "read", own.readable),
    ...each("agent", "write", own.writable),
    // Nothing can be mounted on a symlink. So its folder is made anew from its entries, and only those last.
    ...around.rebuilt.flatMap(({ path, entries, links }): Wish[] => [
      { path, access: "write", origin: "agent", source: null },
      ...each("agent", "write", entries),
      ...each("route", "read", links),
    ]),
    ...each("frozen", "read", frozen),
    ...each("copied", "read", own.copied),
    ...around.copied.map((copy): Wish => ({ ...copy, access: "write", origin: "copied" })),
    ...each(
      "task",
      "read",
      around.mounts ? site.readable : [...site.readable, ...around.filtered.map(({ source }) => source)],
    ),
    ...each("task", "write", around.mounts ? [bounds.cache] : [bounds.cache, bounds.temp]),
    ...each("task", site.writable ? "write" : "read", [site.root]),
  ];
}
