import type { Refusal } from "../../../shared/errors.ts";
import { stderr } from "./screen.ts";

export interface Prompt {
  ask(question: string): Promise<string>;
  /** Enter means yes. */
  confirm(question: string): Promise<boolean>;
  /** Lets another program, such as an editor, have the terminal. */
  aside<Value>(work: () => Promise<Value>): Promise<Value>;
}

/** A person is there to answer, and no program waits for JSON. */
export const canAsk = (json: boolean | undefined) => !json && stderr.isTerminal && process.stdin.isTTY === true;

/** Holds the terminal for some questions. Ctrl-C or Ctrl-D at any of them rejects with `cancelled`. */
export async function withPrompt<Value>(
  cancelled: Refusal,
  converse: (prompt: Prompt) => Promise<Value>,
): Promise<Value> {
  const { createInterface } = await import("node:readline");
  const reader = createInterface({ input: process.stdin, output: process.stderr });
  const answers = reader[Symbol.asyncIterator]();
  // Ctrl-D may close it between two questions, and after answers that were typed ahead.
  let isOpen = true;
  reader.once("close", () => {
    isOpen = false;
  });
  const ask = async (question: string) => {
    reader.setPrompt(stderr.paint(question));
    if (isOpen) reader.prompt();
    const { done, value } = await answers.next();
    if (done) throw cancelled;
    return value.trim();
  };
  const confirm = async (question: string): Promise<boolean> => {
    const answer = await ask(`${question} [Y/n] `);
    return /^(y|yes|n|no|)$/i.test(answer) ? !/^n/i.test(answer) : confirm(question);
  };
  const aside: Prompt["aside"] = (work) => {
    const { isRaw } = process.stdin;
    if (isRaw) process.stdin.setRawMode(false);
    return work().finally(() => isRaw && process.stdin.setRawMode(true));
  };
  try {
    return await converse({ ask, confirm, aside });
  } finally {
    reader.close();
    stderr.write("\n");
  }
}
