import * as z from "zod";
import { describeIssues } from "../../shared/issues.ts";
import type { Request } from "../agents/agent.ts";
import { jsonAtEnd } from "../agents/ending.ts";
import { listAttachments } from "../runner/requests.ts";
import type { TaskRecord } from "../store/tasks.ts";

export const ASK_INSTRUCTIONS = `The tasks below will run unattended tonight, in the project that is your working folder. \
The person who wrote them is here for a few more minutes. Do none of the work and change nothing: read as much of the \
project as you need, and then give for each task:

- questions: what would make you stop and ask, because neither the task nor the project settles it and a wrong guess \
would waste the work. Most tasks have none, and none should have more than three. Ask nothing that you can look up.
- brief: the same task, made precise with what you found, such as the files and names concerned. Keep every demand of \
the person's. Add no scope: no feature, clean-up, test or document that they did not ask for. Do not guess an answer.
- criteria: a few statements that a reviewer can check against the diff and the test results. Each must follow from the \
person's words, and hold however your questions are answered.

End your message with one JSON object that has every task, and nothing after it:

{"tasks": [{"id": 1, "questions": ["…"], "brief": "…", "criteria": ["…"]}]}`;

export function requestFor(tasks: TaskRecord[]): Request {
  const sections = tasks.map(({ id, brief, after, attachments }) => {
    const note = after === null ? "" : `It comes after task ${after}, whose work the project may not hold yet.`;
    return [`# Task ${id}`, note, brief.replace(/^/gm, "> "), listAttachments(attachments)]
      .filter(Boolean)
      .join("\n\n");
  });
  return { text: sections.join("\n\n"), attachments: tasks.flatMap(({ attachments }) => attachments), carries: [] };
}

const sentences = z
  .array(z.string().trim())
  .nullish()
  .transform((all) => all?.filter(Boolean) ?? []);

const Answer = z.object({
  tasks: z.array(
    z.object({ id: z.coerce.number(), questions: sentences, brief: z.string().trim().min(1), criteria: sentences }),
  ),
});

export function readAnswer(message: string): z.infer<typeof Answer> | { problem: string } {
  const json = jsonAtEnd(message);
  if (json === undefined) return { problem: "Its message does not end with the JSON object." };
  const answer = Answer.safeParse(json, { reportInput: true });
  return answer.data ?? { problem: `Its answer is malformed: ${describeIssues(answer.error.issues, "field")}.` };
}
