import { XMLParser } from "fast-xml-parser";
import * as z from "zod";
import { inside, type Report, type TestResult } from "./result.ts";

const Jest = z.object({
  testResults: z.array(
    z.object({
      name: z.string(),
      status: z.string(),
      assertionResults: z.array(z.object({ fullName: z.string(), status: z.string() })),
    }),
  ),
});

/** Jest's own JSON, which Vitest writes too. Throws if it is anything else. */
export function readJest(text: string): Report {
  const results = Jest.parse(JSON.parse(text)).testResults.flatMap(({ name, status, assertionResults }) => {
    const tests = assertionResults.map(
      ({ fullName, status }): TestResult => ({
        name: fullName.trim(),
        status: status === "passed" || status === "failed" ? status : "skipped",
      }),
    );
    const file: TestResult = { name, status: status === "failed" ? status : "passed", whole: true };
    return tests.length === 0 && file.status === "passed" ? [] : inside(file, tests);
  });
  return { results, isolated: true };
}

interface Element {
  testsuites?: Element[];
  testsuite?: Element[];
  testcase?: Element[];
  "@_name"?: string;
  "@_classname"?: string;
  failure?: unknown;
  error?: unknown;
  skipped?: unknown;
}

const xml = new XMLParser({ ignoreAttributes: false, isArray: (name) => /^test(suites?|case)$/.test(name) });

/** Null for XML that is not JUnit's. */
export function readJUnit(text: string): Report | null {
  const top: Element = xml.parse(text);
  return top.testsuites || top.testsuite ? { results: casesIn(top), isolated: false } : null;
}

function casesIn({ testsuites = [], testsuite = [], testcase = [] }: Element): TestResult[] {
  const own = testcase.map((test): TestResult => {
    const name = [test["@_classname"], test["@_name"]].filter(Boolean).join(" > ");
    const failed = test.failure !== undefined || test.error !== undefined;
    return { name, status: failed ? "failed" : test.skipped === undefined ? "passed" : "skipped" };
  });
  return [...own, ...[...testsuites, ...testsuite].flatMap(casesIn)];
}
