import { posix } from "node:path";

const INTERPRETER = /^(\.|source|(ba|z|da)?sh|node|tsx|ts-node|bun|deno|python[\d.]*|ruby|perl|php|bats|tape)$/;
const WRAPPER = /^(\w+=.*|env|exec|time|npx|cross-env|c8|nyc|uv|poetry|run|then|do|if|!|\{|-.*)$/;
const NAMES_A_SETTING = /^(-c|-f|-r|--(config|require|import|loader|rcfile|setupFiles\w*))$/;

/** npm runs these by itself when it installs. */
const HOOKS = ["preinstall", "install", "postinstall", "prepare"];

export const wordsOf = (text: string) => text.split(/[\s;&|<>()='"`,]+/).filter(Boolean);

/**
 * The files that shell code runs for their exit code, or takes settings from. A program whose output is piped or
 * captured is what is being tested, and so is a file that is only an argument.
 */
export function programsIn(code: string): string[] {
  const commands = code.replace(/\$\([^()]*\s[^()]*\)|`[^`]*`/g, "").split(/&&|\|\||[;\n]/);
  const found = commands.flatMap((command) => {
    const words = command
      .replace(/["'()]|^\s*[@+-]+/g, "")
      .replace(/(--\w+)=/g, "$1 ")
      .trim()
      .split(/\s+/);
    const settings = words.filter(
      (_, index) =>
        NAMES_A_SETTING.test(words[index - 1] ?? "") && !/^(\[|test|grep|cc|gcc|cp|rm)$/.test(words[0] ?? ""),
    );
    const [program = "", script = ""] = words.filter((word) => !WRAPPER.test(word) && !settings.includes(word));
    if (/\|(?!\s*(tee|tail|tap-\w+)\b)/.test(command)) return settings;
    const onlyParses = words.includes("--check") || words.includes("-n");
    return [
      ...settings,
      INTERPRETER.test(posix.basename(program)) && !onlyParses ? script : program.includes("/") ? program : "",
    ];
  });
  return found.filter(Boolean);
}

/** The names of the package scripts that `code` can reach, with those that npm runs around them. */
export function scriptsReached(code: string, scripts: Record<string, unknown>): string[] {
  const reached = new Set<string>();
  const visit = (name: string) => {
    if (reached.has(name)) return;
    reached.add(name);
    if (typeof scripts[name] === "string") follow(scripts[name]);
  };
  const follow = (text: string) => {
    for (const word of wordsOf(text).map((word) => (word === "t" ? "test" : word.replace(/^npm:/, "")))) {
      const matches = (name: string) =>
        word.includes(":*") ? name.startsWith(word.replace(/\*.*/, "")) : name === word;
      for (const name of Object.keys(scripts).filter(matches))
        for (const when of ["", "pre", "post"]) visit(when + name);
    }
  };
  if (/\b(npm|pnpm|yarn|bun|turbo|nx|lerna)\b|--run\b/.test(code)) follow(code);
  if (reached.size > 0) for (const hook of HOOKS) visit(hook);
  return [...reached];
}
