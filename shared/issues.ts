import type * as z from "zod";

/** Says in one line what is wrong with an input. `noun` is what its fields are called, such as "key". */
export function describeIssues(issues: z.core.$ZodIssue[], noun: string): string {
  const shown = issues.slice(0, 5).map((issue) => {
    const at = (...more: string[]) => [...issue.path, ...more].map(String).join(".");
    if (issue.code === "unrecognized_keys") return issue.keys.map((key) => `unknown ${noun} "${at(key)}"`).join("; ");
    if (issue.code === "invalid_type" && issue.input === undefined && at()) return `the ${noun} "${at()}" is missing`;
    const cause = (issue.code === "invalid_key" && issue.issues[0]?.message) || issue.message;
    const phrase = cause.replace(/^Invalid input: /, "").replace(/^[A-Z]/, (first) => first.toLowerCase());
    return at() ? `${at()}: ${phrase}` : phrase;
  });
  const rest = issues.length - shown.length;
  return shown.join("; ") + (rest > 0 ? `; and ${rest} more` : "");
}
