import { Argument, type Command } from "commander";
import { expected } from "../completion/expect.ts";
import { taskIds } from "../completion/ids.ts";
import { SCRIPTS } from "../completion/scripts.ts";
import { stdout } from "../terminal/screen.ts";
import { line, type Text } from "../terminal/text.ts";
import { answer, type Output, verb } from "../verb.ts";

export const completion = verb("completion", {
  summary: "Print a script that completes verbs, options and task ids",
  details: "Completing never starts the daemon. Without one, there are no ids.",
  examples: [
    "echo 'eval \"$(xonectl completion bash)\"' >> ~/.bashrc",
    "echo 'source <(xonectl completion zsh)' >> ~/.zshrc",
    "xonectl completion fish > ~/.config/fish/completions/xonectl.fish",
  ],
})
  .addArgument(new Argument("<shell>", "Your shell").choices(Object.keys(SCRIPTS)))
  .argument("[words...]", "For the script: what has been typed, to complete its last word")
  .action(async (shell: keyof typeof SCRIPTS, words: string[], { json }: Output, self: Command) => {
    if (words.length > 0) return stdout.write(await complete(self.parent ?? self, words));
    answer({ json }, { script: SCRIPTS[shell] }, ({ script }) => script);
  });

async function complete(program: Command, typed: string[]): Promise<Text> {
  // In "--after=1" and "3,4", only the end is completed. bash makes a word of the "=".
  const [, flag, list = "", current = ""] = /^(?:(--[\w-]+)=)?((?:\d+,)*)(.*)$/s.exec(typed.at(-1) ?? "") ?? [];
  const earlier = [...typed.slice(0, -1).filter((word) => word !== "="), ...(flag ? [flag] : [])];
  const next = expected(program, earlier, current);
  if (typeof next === "string") return line(`:${next}`);
  return (Array.isArray(next) ? next : await taskIds(next.idsFor))
    .filter(({ word }) => word.startsWith(current))
    .map(({ word, description }) => line(flag ? `${flag}=` : null, list, word, description && `\t${description}`));
}
