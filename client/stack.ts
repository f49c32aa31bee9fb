import type { Stack } from "../shared/landing.ts";
import { listed, whyOut } from "../shared/stack-words.ts";

export { whyOut };

export const idsThatAre = (status: Stack["entries"][number]["status"], { entries }: Stack) =>
  entries.filter((entry) => entry.status === status).map(({ id }) => id);

/** "3, 4 and 7 land together and pass." Null if no task is ready. */
export function readySentence(stack: Stack): string | null {
  const ready = idsThatAre("ready", stack);
  if (ready.length === 0) return null;
  const [lands, passes] = ready.length === 1 ? ["lands", "passes"] : ["land together", "pass"];
  const subject = `${listed(ready)} ${lands}`;
  if (stack.checks.length === 0) return `${subject}, and no check ran.`;
  const formatCommands = (commands: string[]) => listed(commands.map((command) => `\`${command}\``));
  const flaky =
    stack.flaky.length > 0 ? `${formatCommands(stack.flaky)} failed once, and did better when it ran again.` : "";
  if (stack.baseFailing.length === 0)
    return flaky ? `${subject}, with the caveat flaky: ${flaky}` : `${subject} and ${passes}.`;
  const sentence = `${subject}, with no failure but those that ${stack.target} already has in ${formatCommands(stack.baseFailing)}.`;
  return flaky ? `${sentence} Caveat flaky: ${flaky}` : sentence;
}

/** Null if every task has its answer. */
export function unknownSentence(stack: Stack): string | null {
  const more = stack.more > 0 && `Only the first ${stack.entries.length} are stacked, and not the other ${stack.more}.`;
  return [uncheckedSentence(stack), more].filter(Boolean).join(" ") || null;
}

function uncheckedSentence(stack: Stack): string | null {
  const unknown = idsThatAre("unknown", stack);
  if (unknown.length === 0) return null;
  const subject = `${listed(unknown)} ${unknown.length === 1 ? "is" : "are"}`;
  if (stack.fault) return `${subject} not checked. ${stack.fault}`;
  return stack.state === "checking" ? `${subject} being checked.` : `${subject} to be checked when a slot is free.`;
}

/** All that is known of a stack, in plain sentences. */
export function stackSentences(stack: Stack): string[] {
  const out = stack.entries.map((entry) => whyOut(entry, stack.target));
  return [readySentence(stack), ...out, unknownSentence(stack)].filter((sentence) => sentence !== null);
}
