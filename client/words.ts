import type { Changes, Check, FileChange, Verdict } from "../shared/evidence.ts";
import type { Status } from "../shared/status.ts";
import type { Spend, Stage, Turn, Waiting, Withheld } from "../shared/task.ts";

export const STAGES: Record<Stage, string> = {
  workspace: "preparing",
  setup: "setting up",
  turn: "working",
  checks: "checking",
  judge: "judging",
};

export const grouped = (number: number) => String(number).replace(/\B(?=(\d{3})+$)/g, ",");

export const count = (number: number, noun: string) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

export const short = (commit: string) => commit.slice(0, 7);

export const oneLine = (text: string) => text.replace(/[ \t\r\n]+/g, " ").trim();

/** To two units: "0.4s", "12s", "3m 5s", "2h 10m", "4d 1h". */
export function duration(ms: number): string {
  if (ms < 9950) return `${(ms / 1000).toFixed(1)}s`;
  const seconds = Math.round(ms / 1000);
  const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)];
  if (minutes === 0) return `${seconds}s`;
  if (hours === 0) return `${minutes}m ${seconds % 60}s`;
  return hours < 24 ? `${hours}h ${minutes % 60}m` : `${Math.floor(hours / 24)}d ${hours % 24}h`;
}

/** The time since `at`, to one unit. */
export function age(at: string, now: number): string {
  const ms = Math.max(now - Date.parse(at), 0);
  return duration(ms).replace(/\.\d| .*/, "");
}

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

/** Local time, as "03:00 on 5 Jan". Loading a locale would take longer than all the rest of a call. */
export function clockTime(at: string): string {
  const date = new Date(at);
  const time = [date.getHours(), date.getMinutes()].map((part) => String(part).padStart(2, "0")).join(":");
  return `${time} on ${date.getDate()} ${MONTHS[date.getMonth()]}`;
}

export const waitOf = ({ until, message }: Waiting) => (until ? `Until ${clockTime(until)}. ${message}` : message);

/** What needs repair, in sentences. */
export const faultsOf = ({ config, problems }: Status) =>
  config.error ? [`The last good config stays in use. ${config.error}`, ...problems] : problems;

/** To the cent, or to two digits below one, so that a small cost is never rounded to nothing. */
export function dollars(usd: number): string {
  const decimals = usd > 0 && usd < 0.01 ? Math.min(1 - Math.floor(Math.log10(usd)), 20) : 2;
  return `$${usd.toFixed(decimals)}`;
}

export function costOf({ usd, usdIsPartial }: Spend): string | null {
  if (usd === null || (usdIsPartial && usd === 0)) return null;
  return `${usdIsPartial ? "at least " : ""}${dollars(usd)}`;
}

export function spendFacts(spend: Spend): string[] {
  const tokens = spend.tokens === null ? "tokens unknown" : count(spend.tokens, "token");
  return [duration(spend.ms), tokens, costOf(spend) ?? "cost unknown"];
}

export const withTilde = (path: string, home: string) =>
  path === home || path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;

/** A file's name may hold these, and must not start a line of its own. */
export const pathOnOneLine = (path: string) => path.replaceAll("\n", "^J").replaceAll("\t", "^I");

export function totalOf(files: FileChange[]): Changes {
  const sum = (key: "additions" | "deletions") => files.reduce((total, file) => total + file[key], 0);
  return { files: files.length, additions: sum("additions"), deletions: sum("deletions") };
}

export const WITHHELD: Record<Withheld["why"], string> = {
  env: "may hold secrets",
  "private-key": "is a private key",
  large: "is too large",
  submodule: "is in a submodule",
  ignored: "was moved to an ignored path",
};

export function checkEnding({ status, exitCode }: Check): string {
  const failed = exitCode ? `failed with exit code ${exitCode}` : "failed";
  return { passed: "passed", failed, "no-tests": "ran no test", "timed-out": "timed out", unrunnable: "could not run" }[
    status
  ];
}

export const verdictEnding = (verdict: Verdict | null) => (verdict ? `says ${verdict}` : "gave no verdict");

export const turnEnding = ({ outcome, cause }: Pick<Turn, "outcome" | "cause">) =>
  outcome === "cut" && cause ? `cut (${cause})` : outcome;
