import { readJest, readJUnit } from "./files.ts";
import { readCargo, readGo, readTotals } from "./lines.ts";
import type { Report } from "./result.ts";
import { readSpec } from "./spec.ts";
import { readTap } from "./tap.ts";

/** What a check printed, and the text of the report files that it wrote. */
export interface Traces {
  stdout: string;
  stderr: string;
  files: string[];
}

/** Null if no test runner reported. Names lose `root`, so that they are the same in every workspace. */
export async function readReport({ stdout, stderr, files }: Traces, root: string): Promise<Report | null> {
  const printed = [await readTap(stdout), readGo(stdout), readCargo(stdout), readSpec(stdout)];
  const named = [...printed, ...files.map(readFile)].filter((report) => report !== null);
  const reports = named.length > 0 ? named : [readTotals(`${stdout}\n${stderr}`)].filter((report) => report !== null);
  if (reports.length === 0) return null;
  const removeRoot = (text: string) => text.replaceAll(`${root}/`, "");
  return {
    results: reports
      .flatMap(({ results }) => results)
      .map((test) => ({ ...test, name: removeRoot(test.name), ...(test.file && { file: removeRoot(test.file) }) })),
    isolated: reports.every(({ isolated }) => isolated),
  };
}

function readFile(text: string): Report | null {
  try {
    return text.startsWith("{") ? readJest(text) : readJUnit(text);
  } catch {
    // A runner that is killed leaves half a report.
    return null;
  }
}
