import { join } from "node:path";
import * as z from "zod";
import type { OwnFiles } from "../../../process/site.ts";
import type { Update } from "../wire.ts";
import { freezeAllBut } from "./freeze.ts";
import type { Occasion, Preset } from "./preset.ts";

const KEY = "OPENAI_API_KEY";
const PROVIDER = "xone";

/** Its databases hold queued prompts, so xone's threads get their own. */
const DATABASES = "xone";

const STATE_FOLDERS = ["sessions", "thread-writer-locks", DATABASES];
const STATE = [...STATE_FOLDERS, "auth.json", "installation_id", "models_cache.json", "session_index.jsonl"];

/** Links to its own program, its copy of the plugin catalogue, and its shell's start-up script. */
const THROWN_AWAY = ["tmp", ".tmp", "shell_snapshots"];

const SETTINGS = [
  ...["config.toml", "hooks.json", ".env", "AGENTS.md", "AGENTS.override.md"],
  ...["agents/", "packages/", "plugins/", "prompts/", "rules/", "skills/"],
];

const Meta = z.object({
  codex: z.object({
    threadStatus: z.object({ type: z.string() }).optional(),
    error: z
      .object({ message: z.string(), additionalDetails: z.string().nullish(), willRetry: z.boolean() })
      .optional(),
  }),
});

const newsIn = (update: Update) =>
  update.sessionUpdate === "session_info_update" ? Meta.safeParse(update._meta).data?.codex : undefined;

export const codex: Preset = {
  title: "Codex",
  command: ["codex-acp"],
  package: "@agentclientprotocol/codex-acp@2.18.0",
  tool: "codex",
  login: "codex login",
  keyVariables: [KEY],
  movesThreads: true,

  marksFailure: (update) => newsIn(update)?.threadStatus?.type === "systemError",
  retryInUpdate(update) {
    const error = newsIn(update)?.error;
    return error?.willRetry ? error.additionalDetails || error.message : undefined;
  },

  prepare: async (occasion) => ({
    env: {
      NO_BROWSER: "1",
      CODEX_SQLITE_HOME: join(folderOf(occasion), DATABASES),
      CODEX_CONFIG: JSON.stringify(config(occasion)),
      ...(occasion.hasKey && { MODEL_PROVIDER: PROVIDER }),
    },
    own: await ownFiles(folderOf(occasion)),
    // Its own sandbox cannot always start inside xone's, in which a judge's workspace is read-only anyway.
    modes: [occasion.confined ? "agent-full-access" : occasion.role === "judge" ? "read-only" : "workspace-write"],
  }),
};

function config({ role, hasKey, root, env }: Occasion) {
  const provider = { name: "OpenAI API", env_key: KEY, base_url: env.OPENAI_BASE_URL, wire_api: "responses" };
  return {
    check_for_update_on_startup: false,
    // Logging in with the key would write it over the person's own login.
    ...(hasKey && { model_providers: { [PROVIDER]: provider } }),
    // The work that is judged may have rewritten the project's guide and settings.
    ...(role === "judge" && { project_doc_max_bytes: 0, projects: { [root]: { trust_level: "untrusted" } } }),
  };
}

const folderOf = ({ home, env }: Occasion) => env.CODEX_HOME ?? join(home, ".codex");

async function ownFiles(folder: string): Promise<OwnFiles> {
  const inside = (name: string) => join(folder, name, "/");
  return {
    writable: [`${folder}/`, ...STATE_FOLDERS.map(inside)],
    readable: [],
    frozen: await freezeAllBut(folder, (name) => STATE.includes(name) || THROWN_AWAY.includes(name), SETTINGS),
    copied: THROWN_AWAY.map(inside),
  };
}
