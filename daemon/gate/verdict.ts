import * as z from "zod";
import { Verdict } from "../../shared/evidence.ts";
import { describeIssues } from "../../shared/issues.ts";
import { jsonAtEnd } from "../agents/ending.ts";

const Answer = z.object({
  commit: z.string(),
  verdict: Verdict,
  summary: z.string().default(""),
  findings: z.array(z.string()).default([]),
});

/** The verdict that a judge's message ends with, or why there is none. */
export function readVerdict(message: string, commit: string): z.infer<typeof Answer> | { problem: string } {
  const json = jsonAtEnd(message);
  if (json === undefined) return { problem: "Its message does not end with a verdict." };
  const answer = Answer.safeParse(json, { reportInput: true });
  if (!answer.success) return { problem: `Its verdict is malformed: ${describeIssues(answer.error.issues, "field")}.` };
  return answer.data.commit === commit ? answer.data : { problem: "Its verdict is about another commit." };
}
