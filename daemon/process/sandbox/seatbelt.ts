import { dirname } from "node:path";
import { conceals, type Policy, type Rule } from "./policy.ts";

/** Users, names, certificates, logs and file events. None of them starts a program for its caller. */
const SERVICES = [
  ...["system.opendirectoryd.libinfo", "system.opendirectoryd.membership", "bsd.dirhelper", "system.logger", "logd"],
  ...["system.notification_center", "SystemConfiguration.configd", "SystemConfiguration.DNSConfiguration"],
  ...["dnssd.service", "networkd", "trustd", "trustd.agent", "ocspd", "SecurityServer", "securityd.xpc", "FSEvents"],
];

const BASE = `(version 1)
(deny default)
(allow process-fork process-exec sysctl-read pseudo-tty ipc-posix-sem ipc-posix-shm system-socket file-read*)
(allow signal process-info* (target same-sandbox))
(allow file-write-data file-ioctl (regex #"^/dev/(null|zero|ptmx|tty|ttys[0-9]+|fd/[0-9]+|dtracehelper)$"))
(allow mach-lookup ${SERVICES.map((name) => `(global-name "com.apple.${name}")`).join(" ")})
(allow network-bind network-inbound (local ip "*:*"))
(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder") (control-name "com.apple.netsrc"))`;

/** The arguments of `sandbox-exec`. Paths go in as parameters, so no name can change the profile. */
export function seatbeltArguments({ rules, links }: Policy): string[] {
  const paths: string[] = [];
  const parameter = (path: string) => `(param "P${paths.push(path) - 1}")`;
  // In a profile the last rule that matches wins, so inner folders come last.
  const lines = rules.flatMap((rule) => linesFor(rule, parameter(rule.path)));
  // A program that resolves an open path looks at each folder and symlink on the way to it.
  const open = [...rules.filter((rule) => !conceals(rule)), ...links];
  const onTheWay = new Set([...open.flatMap(({ path }) => foldersAbove(path)), ...links.map(({ path }) => path)]);
  for (const path of onTheWay) lines.push(`(allow file-read-metadata (literal ${parameter(path)}))`);
  return ["-p", [BASE, ...lines].join("\n"), ...paths.map((path, index) => `-DP${index}=${path}`)];
}

/** Seatbelt cannot show one file in place of another, so such a file is hidden. */
function linesFor(rule: Rule, path: string): string[] {
  const verb = (allowed: boolean) => (allowed ? "allow" : "deny");
  const writable = !conceals(rule) && rule.access === "write";
  return [
    `(${verb(!conceals(rule))} file-read* (subpath ${path}))`,
    `(${verb(writable)} file-write* (subpath ${path}))`,
    `(${verb(writable || rule.origin === "person")} network-bind network-inbound network-outbound (subpath ${path}))`,
    ...(rule.folder ? [`(deny file-write-unlink (literal ${path}))`] : []),
  ];
}

function foldersAbove(path: string): string[] {
  return path === "/" ? [] : [...foldersAbove(dirname(path)), dirname(path)];
}
