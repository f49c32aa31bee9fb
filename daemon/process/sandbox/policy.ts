import { dirname, join, relative } from "node:path";

export type Access = "none" | "read" | "write";

/** Who asks for a rule; see `wishesOf`. A `route` opens nothing, and only keeps the symlinks on its way. */
export type Origin =
  | "system"
  | "needed"
  | "route"
  | "project"
  | "secret"
  | "linked"
  | "socket"
  | "person"
  | "xone"
  | "agent"
  | "frozen"
  | "copied"
  | "task";

/** It holds for its path and all below it, down to the next rule. */
export interface Wish {
  path: string;
  access: Access;
  origin: Origin;
  /** What children find there in place of the real thing: another file or folder, or with null an empty folder. */
  source?: string | null;
}

/** A wish whose path exists and holds no symlink. */
export interface Rule extends Wish {
  folder: boolean;
}

export interface Link {
  path: string;
  target: string;
}

/** A wish as the file system answered it, with the symlinks that led to it. */
export type Finding = Rule & { links: Link[] };

/** What a child may do. bubblewrap, Seatbelt and the file tools all follow it. */
export interface Policy {
  /** Outer folders first. What no rule covers is read-only. */
  rules: Rule[];
  /** Symlinks that lie in a hidden folder, and by which an open path is reached. */
  links: Link[];
}

const EVERYTHING: Rule = { path: "/", access: "read", origin: "system", folder: true };

/** Whether these hold depends on what the others allow. */
const CONDITIONAL: Origin[] = ["needed", "route", "linked", "socket", "frozen"];

export function contains(folder: string, path: string): boolean {
  return folder === "/" || path === folder || path.startsWith(`${folder}/`);
}

/** The innermost rule that covers `path`. `rules` has outer folders first. */
export function ruleAt(rules: Rule[], path: string): Rule {
  return rules.findLast((rule) => contains(rule.path, path)) ?? EVERYTHING;
}

/** Whether children cannot see what is really under this rule. */
export function conceals({ access, source }: Rule): boolean {
  return access === "none" || source !== undefined;
}

/** Of two findings for one path, the later wins. */
export function policyOf(findings: Finding[]): Policy {
  const draft = ordered(findings.filter(({ origin }) => !CONDITIONAL.includes(origin)));
  const granted = findings.filter((finding) => isGranted(finding, draft, findings));
  const wanted = granted
    .filter(({ origin }) => origin !== "route")
    .flatMap((finding) => (finding.origin === "needed" ? reopened(finding, draft) : finding));

  const rules: Rule[] = [];
  for (const rule of ordered(wanted)) {
    const outer = ruleAt(rules, rule.path);
    if (rule.access === "none" && conceals(outer)) continue;
    rules.push(...anchors(outer, rule), rule);
  }
  const links = granted.flatMap(({ access, links }) => (access === "none" ? [] : links));
  const lost = links.filter(({ path }) => conceals(ruleAt(rules, path)));
  return { rules, links: [...new Map(lost.map((link) => [link.path, link])).values()] };
}

function ordered(rules: Rule[]): Rule[] {
  return [...new Map(rules.map((rule) => [rule.path, rule])).values()].sort((a, b) => a.path.length - b.path.length);
}

function isGranted({ path, origin, links }: Finding, draft: Rule[], all: Finding[]): boolean {
  const inXone = () => all.some((other) => other.origin === "xone" && contains(other.path, path));
  // Where a child can write, it may have made the link, to have any path opened.
  const planted = () =>
    links.map((link) => ruleAt(draft, link.path)).some((at) => at.access === "write" && !conceals(at));
  const outer = ruleAt(draft, path);
  switch (origin) {
    case "person":
      return !inXone() && !planted();
    case "agent":
      return !planted();
    case "frozen":
      return outer.access === "write" && !conceals(outer);
    case "linked":
      return !inXone() && links.some((link) => ruleAt(draft, link.path).access === "none");
    case "socket":
      return outer.origin === "person" ? ![path, dirname(path)].includes(outer.path) : !inXone();
    default:
      return true;
  }
}

/** What a child needs of the system's hidden folders. In /tmp a whole entry opens: programs need the files beside them. */
function reopened(needed: Finding, draft: Rule[]): Rule[] {
  return [needed.path, ...needed.links.map(({ path }) => dirname(path))].flatMap((path) => {
    const outer = draft.find((rule) => rule.origin === "system" && conceals(rule) && contains(rule.path, path));
    if (!outer || outer.path === path || (outer.access === "none" && path !== needed.path)) return [];
    const [top = path] = outer.access === "none" ? [] : between(outer.path, path);
    return { path: top, access: "read", origin: "needed", folder: top !== needed.path || needed.folder };
  });
}

/**
 * A child can rename a writable folder, and so move a rule's path from under the rule. It cannot rename a folder that
 * has a rule of its own, so each one on the way gets one.
 */
function anchors(outer: Rule, { path }: Rule): Rule[] {
  if (outer.access !== "write") return [];
  const folders = between(outer.path, path).map((path) => ({ path, origin: outer.origin, folder: true }));
  if (conceals(outer)) return folders.slice(0, 1).map((folder) => ({ ...folder, access: "none" }));
  return folders.map((folder) => ({ ...folder, access: "write" }));
}

/** The folders below `outer` and above `path`, from the top. */
function between(outer: string, path: string): string[] {
  const names = relative(outer, path).split("/");
  return names.slice(0, -1).map((_, index) => join(outer, ...names.slice(0, index + 1)));
}
