import { setTimeout as pause } from "node:timers/promises";
import { stdout } from "./screen.ts";
import type { Text } from "./text.ts";

/** Long enough to read what the terminal has held back. */
const DRAIN_MS = 30;

/** Ctrl-C and Ctrl-D. */
const ENDS = ["\x03", "\x04"];

/**
 * Shows `prompt` and waits for one of `keys`; null if the person leaves. What was typed ahead or pasted is dropped,
 * since it would decide something that nobody has seen.
 */
export async function readKey(prompt: Text, keys: string[]): Promise<string | null> {
  const { stdin } = process;
  stdin.setRawMode(true).resume();
  await pause(DRAIN_MS);
  stdout.write(prompt);
  return new Promise((resolve) => {
    const finish = (key: string | null = null) => {
      stdin.off("data", hear).off("end", finish).setRawMode(false).pause();
      resolve(key);
    };
    const hear = (data: Buffer) => {
      const key = data.toString();
      if (ENDS.includes(key)) finish();
      else if (keys.includes(key)) finish(key);
    };
    stdin.on("data", hear).on("end", finish);
  });
}
