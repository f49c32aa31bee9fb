import type { EventBody } from "../../shared/events.ts";
import type { Check } from "../../shared/evidence.ts";
import type { UserConfig } from "../config/user.ts";
import { treeOf } from "../git/facts.ts";
import type { RefMap } from "../git/repository.ts";
import { runShell } from "../process/shell.ts";
import type { Site } from "../process/site.ts";
import type { Project } from "../project/project.ts";
import { computeEnvironmentKey, computeHistoryKey, hashValues } from "../workspace/inputs.ts";
import { prepare, trackHistoryReads } from "../workspace/prepare.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { hasFewerFailures } from "./compare.ts";
import { isTest } from "./originals/paths.ts";
import { withinParallel } from "./parallel.ts";
import { listenForTests } from "./results/listen.ts";
import { countOf, isPass, type Outcome, type Report } from "./results/result.ts";

/** What a project's checks gave on one tree. */
export interface Run {
  passed: boolean;
  setupFailure: Check | null;
  /** In the order of the commands. Empty if `setup` failed. */
  outcomes: Outcome[];
  /** Failed runs of checks that then passed. */
  flaky: Check[];
  /** The result of `computeHistoryKey`, or null if no command resolved a git ref. Then it holds for any history. */
  historyKey: string | null;
}

/** The runs of one project, by `computeRunKey`. */
export interface RunCache {
  find(key: string): Promise<Run | null>;
  put(key: string, run: Run): Promise<void>;
}

/** Where checks run. The caller holds `workspace`, which is a check workspace, and `site` is at it. */
export interface Bench {
  project: Project;
  workspace: Workspace;
  site: Site;
  config: UserConfig;
  cache: RunCache;
  signal: AbortSignal;
  emit(event: EventBody): void;
}

export interface Order {
  commit: string;
  setup: string | null;
  checks: string[];
  /** The full name of the branch that children find at `commit`. */
  branch: string;
  /** The user's refs. */
  refs: RefMap;
  /** See `SetupOptions.isVariant`. */
  isVariant?: boolean;
  /** Take a failure from the cache too. A pass always is. */
  trustsFailure?: boolean;
  /** Run a failure once more, to tell a flake. */
  reruns?: boolean;
  /** For each check, if less than the project's `check_timeout`. */
  limitMs?: number;
}

/** The commands count as one, since a check may need what the one before it built. */
async function computeRunKey(
  { repository, config }: Project,
  { commit, setup, checks }: Order,
  environmentKey: string,
): Promise<string> {
  return `${await treeOf(repository, commit)} ${hashValues(setup, checks, config.check_timeout, environmentKey)}`;
}

/** Returns the cached run that had the same inputs as `order` would have now. */
export async function findCachedRun(
  { project, config, cache }: Pick<Bench, "project" | "config"> & { cache: Pick<RunCache, "find"> },
  order: Order,
  environmentKey?: string,
): Promise<Run | null> {
  const key = await computeRunKey(project, order, environmentKey ?? (await computeEnvironmentKey(project, config)));
  const run = await cache.find(key);
  return run && (run.historyKey === null || run.historyKey === computeHistoryKey(order)) ? run : null;
}

/** Runs `setup` and every check on a clean checkout of a commit, unless a run with the same inputs is cached. */
export async function runChecks(bench: Bench, order: Order): Promise<Run> {
  const environmentKey = await computeEnvironmentKey(bench.project, bench.config);
  const known = await findCachedRun(bench, order, environmentKey);
  if (known && (known.passed || order.trustsFailure)) return known;

  const run = await withinParallel(bench.project, bench.signal, async () => {
    const first = await runOnce(bench, order, environmentKey);
    return order.reruns ? withoutFlakes(bench, order, environmentKey, first) : first;
  });
  // These say nothing of the tree.
  const isVoid = ({ status }: Check) => status === "unrunnable" || (status === "timed-out" && order.limitMs);
  const isFault = run.setupFailure || run.outcomes.some(({ check }) => isVoid(check));
  if (!isFault) await bench.cache.put(await computeRunKey(bench.project, order, environmentKey), run);
  return run;
}

/** The second run starts clean too, or what the first left behind could make it pass. */
async function withoutFlakes(bench: Bench, order: Order, environmentKey: string, first: Run): Promise<Run> {
  const last = first.outcomes.findLastIndex(({ check }) => check.status === "failed" || check.status === "timed-out");
  if (last < 0) return first;
  const emit = (event: EventBody) => bench.emit({ ...event, ...("setup" in event && { trial: "rerun" }) });
  const second = await runOnce(
    { ...bench, emit },
    { ...order, checks: order.checks.slice(0, last + 1) },
    environmentKey,
  );
  const flaky: Check[] = [];
  const outcomes = first.outcomes.map((outcome, index) => {
    const again = second.outcomes[index];
    if (!again || isPass(outcome)) return outcome;
    // Beside tests that always fail, a flake shows as one failure fewer.
    const isBetter = isPass(again) || hasFewerFailures(outcome, again);
    if (isBetter) flaky.push(outcome.check);
    return isBetter ? again : outcome;
  });
  const historyKey = first.historyKey ?? second.historyKey;
  return { passed: outcomes.every(isPass), setupFailure: null, outcomes, flaky, historyKey };
}

async function runOnce(bench: Bench, order: Order, environmentKey: string): Promise<Run> {
  const { project, workspace, site, signal, emit } = bench;
  const { commit, branch, refs, isVariant, limitMs = Number.POSITIVE_INFINITY } = order;
  const setup =
    order.setup === null ? null : { command: order.setup, environmentKey, site, emit, tracksPath: isTest, isVariant };
  const setupFailure = await prepare(workspace, { project, commit, branch, refs, setup, isForChecks: true }, signal);
  if (setupFailure) return { passed: false, setupFailure, outcomes: [], flaky: [], historyKey: null };

  const hasReadHistory = trackHistoryReads(workspace);
  const outcomes: Outcome[] = [];
  for (const command of order.checks) {
    const listener = await listenForTests(site);
    let report: Report | null = null;
    const conclude = async (check: Check) => {
      report = await listener.report();
      return withTests(check, report);
    };
    const check = await runShell(site, command, {
      ...listener,
      limitMs: Math.min(limitMs, project.config.check_timeout),
      setup: false,
      signal,
      emit,
      conclude,
    });
    outcomes.push({ check, report, replacedAssertions: listener.listReplacedAssertions() });
  }
  const dependsOnHistory = hasReadHistory() || workspace.contents.installed?.source?.historyKey;
  const historyKey = dependsOnHistory ? computeHistoryKey(order) : null;
  return { passed: outcomes.every(isPass), setupFailure: null, outcomes, flaky: [], historyKey };
}

/** Exit code 0 is not enough where the runner says that a test failed, or that none ran. */
function withTests(check: Check, report: Report | null): Check {
  if (!report) return check;
  const tests = countOf(report);
  const ranNone = tests.passed + tests.failed === 0;
  // pytest exits with 5 when it finds no test.
  if (ranNone && (check.status === "passed" || check.exitCode === 5)) return { ...check, tests, status: "no-tests" };
  return { ...check, tests, status: check.status === "passed" && tests.failed > 0 ? "failed" : check.status };
}
