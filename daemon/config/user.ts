import * as z from "zod";
import { Hours } from "./clock.ts";
import { Duration } from "./duration.ts";

/** The name that turns the judge off. */
export const NO_JUDGE = "none";

const variable = z.string().regex(/^[A-Za-z_]\w*$/, "Give the name of an environment variable, not its value");

const path = z.string().regex(/^(\/|~\/|~$)/, "Write an absolute path, or one that starts with ~/");
const commandLine = z.array(z.string(), 'Write a list, such as ["sh", "-c", "my-agent --yes"]').min(1);

/** A limit that is absent is none. A task's time is limited by `task_timeout`. */
const Budget = z
  .strictObject({
    task_tokens: z.int().positive().optional(),
    task_usd: z.number().positive().optional(),
    day_time: Duration.optional(),
    day_tokens: z.int().positive().optional(),
    day_usd: z.number().positive().optional(),
  })
  .default({});
export type Budget = z.infer<typeof Budget>;

/** What an agent that is a program gets in its environment. */
const environment = {
  env: z.record(variable, z.string()).default({}),
  /** Variables of the keys file or the daemon's environment that this agent alone gets, such as its key. */
  pass_env: z.array(variable).default([]),
};

const ModelConfig = z
  .strictObject({
    kind: z.literal("model"),
    provider: z.enum(["anthropic", "openai", "google", "openai-compatible"]),
    model: z.string().min(1),
    base_url: z.url({ protocol: /^https?$/ }).optional(),
    /** Default: the provider's usual variable. */
    api_key_env: variable.optional(),
    /** In tokens. The thread is compacted as it nears this. */
    context_window: z.int().min(1000).optional(),
    max_output_tokens: z.int().positive().optional(),
    max_rounds: z.int().min(2).default(300),
    /** Further tries of a request that failed for a passing reason. */
    retries: z.int().nonnegative().default(5),
    budget: Budget,
  })
  .refine((agent) => agent.provider !== "openai-compatible" || agent.base_url, {
    path: ["base_url"],
    message: 'The provider "openai-compatible" needs it',
  });
export type ModelConfig = z.infer<typeof ModelConfig>;

const CommandConfig = z.strictObject({
  kind: z.literal("command"),
  command: commandLine,
  ...environment,
  budget: Budget,
});
export type CommandConfig = z.infer<typeof CommandConfig>;

export const PresetName = z.enum(["claude", "codex", "gemini", "opencode"]);
export type PresetName = z.infer<typeof PresetName>;

const AcpConfig = z
  .strictObject({
    kind: z.literal("acp"),
    preset: PresetName.optional(),
    /** Default: the preset's. */
    command: commandLine.optional(),
    /** Default: the agent's own choice. */
    model: z.string().min(1).optional(),
    /** Without it the agent gets no key, and uses its own login. */
    api_key_env: variable.optional(),
    ...environment,
    budget: Budget,
  })
  .refine((agent) => agent.preset || agent.command, "It needs a preset or a command");
export type AcpConfig = z.infer<typeof AcpConfig>;

const AgentConfig = z.discriminatedUnion("kind", [ModelConfig, AcpConfig, CommandConfig]);
export type AgentConfig = z.infer<typeof AgentConfig>;

const NoticesConfig = z
  .strictObject({
    desktop: z.boolean().default(true),
    /** It gets each notice as JSON on stdin. */
    command: z.array(z.string(), 'Write a list, such as ["sh", "-c", "cat >> ~/notices"]').min(1).optional(),
    pass_env: environment.pass_env,
  })
  .prefault({});

/** `config.toml`. Durations are in milliseconds once parsed. */
export const UserConfig = z
  .strictObject({
    agent: z.string().optional(),
    judge: z.string().optional(),
    concurrency: z.int().positive().default(2),
    /** Tasks start only then. Running ones go on. */
    hours: Hours.optional(),
    /** No new task starts while this many are done and not landed. */
    max_unreviewed: z.int().positive().optional(),
    sandbox: z.boolean().default(true),
    sandbox_writable: z.array(path).default([]),
    sandbox_readable: z.array(path).default([]),
    repairs: z.int().nonnegative().default(2),
    resumes: z.int().nonnegative().default(2),
    task_timeout: Duration.prefault("2h"),
    stall_timeout: Duration.prefault("10m"),
    judge_timeout: Duration.prefault("5m"),
    /** Variables of the daemon's environment that every child gets, besides the usual ones. */
    pass_env: z.array(variable).default([]),
    /** Its limits for a day count all agents together. */
    budget: Budget,
    notices: NoticesConfig,
    agents: z
      .record(z.string(), AgentConfig)
      .default({})
      .transform((agents) => new Map(Object.entries(agents))),
  })
  .superRefine(
    ({ agent, judge, agents }, context) => {
      const complain = (path: string[], message: string) => context.addIssue({ code: "custom", path, message });
      if (agents.has(NO_JUDGE)) complain(["agents", NO_JUDGE], "This name is reserved for turning the judge off");
      if (agent !== undefined && !agents.has(agent)) complain(["agent"], `There is no [agents.${agent}]`);
      if (judge !== undefined && judge !== NO_JUDGE && !agents.has(judge)) {
        complain(["judge"], `There is no [agents.${judge}]`);
      }
    },
    { when: ({ issues }) => issues.length === 0 },
  );
export type UserConfig = z.infer<typeof UserConfig> & {
  /** The variables of the keys file. */
  keys?: Record<string, string | undefined>;
};

/** Those of `names` that have a value. The keys file comes first, since it can change while the daemon runs. */
export function variablesOf({ keys }: UserConfig, names: string[]): Record<string, string> {
  const entries = names.map((name) => [name, keys?.[name] || process.env[name]]);
  return Object.fromEntries(entries.filter(([, value]) => typeof value === "string" && value !== ""));
}

/** The one named by `agent`, else the only one, else the one called `local`. */
export function defaultAgent({ agent, agents }: UserConfig): string | null {
  const names = [...agents.keys()];
  return agent ?? names.find((name) => names.length === 1 || name === "local") ?? null;
}

/** Who judges a task; null for nobody. A `command` agent judges only when it is named as the judge. */
export function judgeOf(task: { agent: string; judge: string | null }, config: UserConfig): string | null {
  const byDefault = config.agents.get(task.agent)?.kind === "command" ? NO_JUDGE : task.agent;
  const name = task.judge ?? config.judge ?? byDefault;
  return name === NO_JUDGE ? null : name;
}
