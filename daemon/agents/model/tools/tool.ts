import * as z from "zod";
import { KB } from "../../../../shared/limits.ts";
import type { TurnContext } from "../../agent.ts";

/** The most that one result holds. */
export const MAX_LINES = 2000;
export const MAX_BYTES = 50 * KB;

export type ToolContext = Pick<TurnContext, "site" | "signal" | "alive">;

/** What the model asked for. Nothing about it has been checked. */
export interface Call {
  id: string;
  tool: string;
  input: unknown;
}

export interface Outcome {
  ok: boolean;
  text: string;
}

export interface Tool<Input = unknown> {
  description: string;
  input: z.ZodType<Input>;
  /** Only such tools are offered to a judge, and they need no checkpoint. */
  readOnly: boolean;
  /** The start of the change, for the transcript. A tool that has one writes the file at its `path`. */
  preview?(input: Input): string;
  /** A rejection's message is the result that the model gets. */
  run(input: Input, context: ToolContext): Promise<string>;
}

export type Tools = ReadonlyMap<string, Tool>;

/** Infers a tool's input from its schema. */
export const defineTool = <Input>(tool: Tool<Input>) => tool;

export const Path = z.string().min(1).describe("Relative to the project's folder, or absolute");
