import type { Task } from "../../../../shared/task.ts";

/** A task's form as it is typed. An empty text leaves the choice to the daemon. */
export const BLANK = {
  brief: "",
  project: "",
  onto: "",
  title: "",
  agent: "",
  judge: "",
  /** One command a line. */
  check: "",
  after: "",
  at: "",
  noCheck: false,
  allowTestChanges: false,
  allowBaseFailures: false,
};

export type Form = typeof BLANK;

export function formOf(task: Task): Form {
  const { brief, title, agent, checks, allowTestChanges, allowBaseFailures } = task;
  const [judge, after] = [task.judge ?? "", String(task.after ?? "")];
  const check = checks?.join("\n") ?? "";
  const noCheck = checks?.length === 0;
  return { ...BLANK, brief, title, agent, judge, after, check, noCheck, allowTestChanges, allowBaseFailures };
}

const linesOf = (text: string) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** The params of `add` and `edit` for what differs from `before`. */
export function choicesOf(form: Form, before: Form) {
  const changed = <Name extends keyof Form>(name: Name) => (form[name] === before[name] ? undefined : form[name]);
  const commands = form.noCheck ? [] : linesOf(changed("check") ?? "");
  return {
    title: changed("title")?.trim() || undefined,
    agent: changed("agent") || undefined,
    judge: changed("judge") || undefined,
    check: commands.length > 0 ? commands : undefined,
    after: changed("after") ? Number(form.after) : undefined,
    at: form.at.trim() || undefined,
    noCheck: changed("noCheck"),
    allowTestChanges: changed("allowTestChanges"),
    allowBaseFailures: changed("allowBaseFailures"),
  };
}

/** The params of `edit`, in which a field that was emptied goes back to its default. */
export function editsOf(form: Form, before: Form) {
  const emptied = (name: "judge" | "check" | "after") => before[name] !== "" && form[name].trim() === "";
  return {
    ...choicesOf(form, before),
    brief: form.brief === before.brief ? undefined : form.brief,
    ...(emptied("judge") && { judge: null }),
    ...(emptied("check") && !form.noCheck && { check: null }),
    ...(emptied("after") && { noAfter: true }),
  };
}
