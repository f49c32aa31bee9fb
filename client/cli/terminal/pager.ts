import { Refusal } from "../../../shared/errors.ts";
import { handOver, NOT_FOUND } from "./hand-over.ts";
import { stdout } from "./screen.ts";
import type { Text } from "./text.ts";

/** Output that goes to $PAGER at its `end` on a terminal, and straight out anywhere else. */
export function paged(wanted: boolean): { write(text: Text): void; end(): void } {
  const pager = process.env.PAGER ?? "less";
  if (!wanted || !stdout.isCapable || pager === "") return { write: (text) => stdout.write(text), end() {} };

  const painted: string[] = [];
  return {
    write: (text) => void painted.push(stdout.paint(text)),
    end() {
      const failure = handOver(pager, [], {
        input: painted.join(""),
        stdio: ["pipe", "inherit", "inherit"],
        // Keep colours, and leave at once if one screen holds all.
        env: { LESS: "FRX", ...process.env },
      });
      // Any other ending may be the person quitting.
      if (failure !== NOT_FOUND) return;
      throw new Refusal("config", `The pager \`${pager}\` ${failure}.`, "Set PAGER to another, or pass --no-pager.");
    },
  };
}
