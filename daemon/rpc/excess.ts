import { limits } from "../../shared/limits.ts";

/** Which limit on its shape a line of JSON is past; null if none. Asked before parsing, whose cost the limits bound. */
export function excessOf(line: string): string | null {
  let [depth, values, inString] = [0, 0, false];
  for (let index = 0; index < line.length; index++) {
    const character = line[index];
    if (character === '"') inString = !inString;
    else if (inString) index += Number(character === "\\");
    else if (character === "]" || character === "}") depth--;
    else if (character === "[" || character === "{" || character === ",") {
      if (character !== "," && ++depth > limits.nesting) return `A message may nest ${limits.nesting} deep.`;
      if (++values > limits.values) return `A message may hold ${limits.values} values.`;
    }
  }
  return null;
}
