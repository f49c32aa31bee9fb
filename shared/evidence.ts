import * as z from "zod";

/** The size of a diff, according to git. */
export const Changes = z.object({ files: z.int(), additions: z.int(), deletions: z.int() });
export type Changes = z.infer<typeof Changes>;

export const FileChange = z.object({
  path: z.string(),
  status: z.enum(["added", "modified", "deleted", "renamed"]),
  from: z.string().nullable().describe("The old path of a renamed file"),
  additions: z.int(),
  deletions: z.int(),
  binary: z.boolean(),
});
export type FileChange = z.infer<typeof FileChange>;

/** What a test runner reported. */
export const Tests = z.object({
  passed: z.int(),
  failed: z.int(),
  skipped: z.int(),
  failures: z.array(z.string()).describe("The names of the first that failed"),
});
export type Tests = z.infer<typeof Tests>;

/** Why the checks run, where it is not their first run on the task's head. */
export const Trial = z.enum(["rerun", "base", "originals", "ends", "proof"]);
export type Trial = z.infer<typeof Trial>;

/** One run of a check, or of `setup`. */
export const Check = z.object({
  command: z.string(),
  status: z.enum(["passed", "failed", "no-tests", "timed-out", "unrunnable"]),
  exitCode: z.int().nullable(),
  durationMs: z.int(),
  output: z.string().describe("The end of what it printed"),
  tests: Tests.optional().describe("Absent if no test runner's report was found"),
});
export type Check = z.infer<typeof Check>;

export const Verdict = z.enum(["pass", "fail", "unsure"]);
export type Verdict = z.infer<typeof Verdict>;

export const Judgement = z.object({
  agent: z.string(),
  summary: z.string().describe("The judge's summary or, without a verdict, why there is none"),
  findings: z.array(z.string()),
});
export type Judgement = z.infer<typeof Judgement>;

/** How the tests of the base fare with the task's code. */
export const TestChanges = z.object({
  paths: z.array(z.string()).describe("The first of the changed tests and files that define the checks"),
  originals: z.array(Check).describe("The checks with those as they were at the base. Empty if there was no need"),
  broken: z.array(z.string()).describe("The commands among `originals` that the task's code fails"),
  lost: z.int().describe("How many tests ran at the base and no longer run"),
  lostNames: z.array(z.string()).describe("The first of them"),
  disabledAssertions: z.array(z.string()).optional().describe("Assertion functions that the task's code replaces"),
  lines: z.string().describe("The start of the diff of `paths`, if anything is broken or lost"),
});
export type TestChanges = z.infer<typeof TestChanges>;

/** Whether a test tells the new code from the old. It never blocks. */
export const Proof = z.object({
  result: z.enum(["fails-before", "untested", "unknown"]),
  tests: z.array(z.string()).describe("The first of those that fail before and pass after"),
});
export type Proof = z.infer<typeof Proof>;

/** What the daemon observed at one commit, about the whole diff from `base`. */
export const Evidence = z.object({
  commit: z.string(),
  base: z.string(),
  changes: Changes,
  protectedPaths: z.array(z.string()).describe("Protected paths that the diff changes"),
  unresolved: z.array(z.string()).describe("Files whose merge conflict is not resolved"),
  setupFailure: Check.nullable(),
  checks: z.array(Check),
  flaky: z.array(Check).describe("Failed runs of checks that passed when they ran again"),
  baseChecks: z.array(Check).describe("The checks at `base`. Empty if there was no need, or its set-up failed"),
  baseFailing: z.array(z.string()).describe("The commands among `checks` that fail no more than they do at `base`"),
  unreportedTests: z
    .object({ count: z.int(), names: z.array(z.string()).describe("The first of them, or their files") })
    .optional()
    .describe("With `baseFailing`: the tests for which no check reported a result"),
  testChanges: TestChanges.nullable().describe("Null if the tests were not compared with those of the base"),
  proof: Proof.nullable().describe("Null if the gate did not get so far, or only tests changed"),
  unchecked: z.array(z.string()).describe("What xone could not tell, in sentences"),
  verdict: Verdict.nullable().describe("Null if the judge was not asked or gave no verdict"),
  judge: Judgement.nullable().describe("Null if the judge was not asked"),
});
export type Evidence = z.infer<typeof Evidence>;
