import type { TurnContext } from "../../agent.ts";
import { bash } from "./bash.ts";
import { edit } from "./edit.ts";
import { glob } from "./glob.ts";
import { grep } from "./grep.ts";
import { read } from "./read.ts";
import type { Tool, Tools } from "./tool.ts";
import { write } from "./write.ts";

const ALL: Record<string, Tool> = { read, grep, glob, edit, write, bash };

export function toolsFor(role: TurnContext["role"]): Tools {
  return new Map(Object.entries(ALL).filter(([, tool]) => role === "worker" || tool.readOnly));
}
