export interface Refined {
  brief: string;
  criteria: string[];
}

const HEADING = "## Criteria";
const LAST_HEADING = /^([\s\S]*)^#+[ \t]*criteria:?[ \t]*$([\s\S]*)/im;
const MARKER = /^[ \t]*(?:[-*+•]|\d+[.)])(?:[ \t]+\[[ x]\])?(?:[ \t]+|$)/im;

/** A brief and its criteria as one text, to edit. */
export function draftOf({ brief, criteria }: Refined): string {
  return `${brief}\n\n${HEADING}\n${criteria.map((each) => `\n- ${each}`).join("")}`;
}

/** The inverse. Under the heading, each list item is a criterion or, without a list, each line. */
export function readDraft(draft: string): Refined {
  const text = draft.replace(/\r\n?/g, "\n");
  const [, brief = text, rest = ""] = LAST_HEADING.exec(text) ?? [];
  const items = rest.split(MARKER.test(rest) ? MARKER : "\n").map((item) => item.replace(/\s*\n\s*/g, " ").trim());
  return { brief: brief.trim(), criteria: items.filter(Boolean) };
}

/** The brief, with the questions that the person answered. */
export function withAnswers(brief: string, answers: { question: string; answer: string }[]): string {
  if (answers.length === 0) return brief;
  const pairs = answers.map(({ question, answer }) => `Q: ${question}\nA: ${answer}`);
  return [brief, "The person answered these beforehand, and the answers overrule the rest.", ...pairs].join("\n\n");
}
