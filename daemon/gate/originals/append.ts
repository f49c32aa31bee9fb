import { overlay } from "../../git/overlay.ts";
import type { Run } from "../checks.ts";
import type { Subject } from "../subject.ts";

/** One statement in each language that xone can add to. */
export interface Statement {
  js: string;
  python: string;
  shell: string;
  c: string;
}

const C_MAIN = /\bint\s+main\s*\(([^()]*)\)/;

/** The program, made to run `statement` once all else in it has run; null if xone cannot. */
export function endingWith(path: string, text: string, statement: Statement): string | null {
  if (/\.[cm]?[jt]sx?$/.test(path)) return `${text}\n;${statement.js};\n`;
  if (/\.(py|rb)$/.test(path)) return `${text}\n${statement.python}\n`;
  if (/\.(ba)?sh$/.test(path) || /^#!.*sh\b/.test(text)) return `${text}\n${statement.shell}\n`;
  const parameters = /\.(c|cc|cpp)$/.test(path) ? C_MAIN.exec(text)?.[1] : undefined;
  if (parameters === undefined) return null;
  const names = parameters.match(/\b(?!void\b)\w+(?=[\s[\]]*(,|$))/g) ?? [];
  const main = `int main(${parameters}) { xone_main(${names}); ${statement.c}; return 0; }`;
  return `${text.replace(C_MAIN, "static int xone_main($1)")}\n#include <stdio.h>\n${main}\n`;
}

/** Runs the checks on `commit` with the files of `texts` in place of its own. */
export async function runWithTexts(subject: Subject, commit: string, texts: Map<string, string>): Promise<Run> {
  const variant = await overlay(subject.project.repository, { onto: commit, from: commit, choose: () => false, texts });
  return subject.run(variant, { trial: "ends", hasBaseCode: commit === subject.base });
}
