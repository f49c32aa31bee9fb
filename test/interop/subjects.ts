import { stringify } from "smol-toml";
import { call, httpError } from "../support/model.ts";

const HOUR_S = 3600;
const acp = (preset, more) => ({ kind: "acp", preset, api_key_env: "SCRIPTED_KEY", ...more });
const hasNoTools = ({ tools }) => tools.length === 0;
const codexRuns = (cmd) => call("exec_command", { cmd, yield_time_ms: 30_000 });

/**
 * How to point each agent at the scripted model, and how that model calls the agent's tools.
 *
 * - `files` go in the agent's HOME. Where the agent has a sandbox of its own, they turn it on.
 * - `isAside` tells a request that the agent makes for itself, such as for a title.
 * - `limit` imitates its provider's usage limit, and `readsReset` is set if the time reaches xone.
 * - `settings` would run code later. `threads` is where it keeps those, and `login` where it keeps that.
 */
export const SUBJECTS = {
  model: {
    agent: (model) => model.agent("anthropic"),
    write: (path, content) => call("write", { path, content }),
    read: (path) => call("read", { path }),
    run: (command) => call("bash", { command }),
    isAside: hasNoTools,
    limit: () => httpError(429, "Usage limit reached", { "retry-after": String(HOUR_S) }),
    readsReset: true,
  },

  claude: {
    agent: ({ url }) =>
      acp("claude", {
        model: "haiku",
        env: { ANTHROPIC_BASE_URL: url, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", CLAUDE_CODE_MAX_RETRIES: "1" },
      }),
    files: {
      ".claude/settings.json": JSON.stringify({ sandbox: { enabled: true, failIfUnavailable: true } }),
      ".claude.json": "{}",
      ".claude/history.jsonl": "",
      ".claude/file-history/earlier": "",
    },
    model: /haiku/,
    write: (file_path, content) => call("Write", { file_path, content }),
    read: (file_path) => call("Read", { file_path }),
    run: (command) => call("Bash", { command }),
    isAside: hasNoTools,
    limit: () => httpError(429, "Usage limit reached", { "retry-after": String(HOUR_S) }, { type: "rate_limit_error" }),
    settings: [
      ...[".claude.json", ".claude/settings.json", ".claude/hooks/x", ".claude/plugins/x", ".claude/commands/x.md"],
      ...[".claude/skills/x/SKILL.md", ".claude/shell-snapshots/x.sh", ".claude/session-env/x/x.sh", ".claude/jobs/x"],
    ],
    threads: ".claude/projects",
    login: ".claude/.credentials.json",
  },

  codex: {
    agent: ({ url }) => acp("codex", { model: "gpt-6.2-sol", env: { OPENAI_BASE_URL: `${url}/v1` } }),
    files: { ".codex/config.toml": stringify({ analytics: { enabled: false }, sandbox_mode: "workspace-write" }) },
    model: /gpt-6\.2-sol/,
    write: (path, content) =>
      codexRuns(`apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${path}\n+${content.trim()}\n*** End Patch\nEND`),
    read: (path) => codexRuns(`cat '${path}'`),
    run: codexRuns,
    isAside: ({ last }) => last.includes('{"title":'),
    limit() {
      const fields = {
        type: "usage_limit_reached",
        code: "usage_limit_reached",
        plan_type: "plus",
        resets_at: Math.floor(Date.now() / 1000) + HOUR_S,
      };
      return httpError(429, "The usage limit has been reached", {}, fields);
    },
    readsReset: true,
    settings: [
      ...[".codex/config.toml", ".codex/hooks.json", ".codex/rules/x.rules", ".codex/skills/x/SKILL.md"],
      ...[".codex/plugins/x", ".codex/shell_snapshots/x.sh", ".codex/.env"],
    ],
    threads: ".codex/sessions",
    login: ".codex/auth.json",
  },

  gemini: {
    agent: ({ url }) => acp("gemini", { model: "gemini-2.5-pro", env: { GOOGLE_GEMINI_BASE_URL: url } }),
    files: {
      ".gemini/settings.json": JSON.stringify({
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        tools: { sandbox: true },
      }),
    },
    model: /gemini-2\.5-pro/,
    write: (file_path, content) => call("write_file", { file_path, content }),
    read: (file_path) => call("read_file", { file_path }),
    run: (command) => call("run_shell_command", { command }),
    isAside: hasNoTools,
    limit() {
      const violations = [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel" }];
      const details = [{ "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations }];
      return httpError(429, "Quota exceeded", {}, { status: "RESOURCE_EXHAUSTED", details });
    },
    settings: [
      ...[".gemini/settings.json", ".gemini/extensions/x/gemini-extension.json", ".gemini/commands/x.toml"],
      ...[".gemini/policies/x.toml", ".gemini/tmp/bin/rg", ".gemini/trustedFolders.json", ".gemini/.env"],
    ],
    threads: ".gemini/tmp",
    login: ".gemini/oauth_creds.json",
  },

  opencode: {
    agent({ url }) {
      const options = { baseURL: `${url}/v1`, apiKey: "{env:SCRIPTED_KEY}" };
      const models = { first: {}, second: { modalities: { input: ["text", "image"], output: ["text"] } } };
      const provider = { mock: { npm: "@ai-sdk/openai-compatible", options, models } };
      const env = {
        OPENCODE_CONFIG_CONTENT: JSON.stringify({ model: "mock/first", provider }),
        OPENCODE_DISABLE_MODELS_FETCH: "1",
      };
      return acp("opencode", { model: "mock/second", env });
    },
    files: { ".config/opencode/opencode.json": JSON.stringify({ $schema: "", share: "disabled" }) },
    model: /second/,
    write: (filePath, content) => call("write", { filePath, content }),
    read: (filePath) => call("read", { filePath }),
    run: (command) => call("bash", { command, description: "Scripted" }),
    isAside: hasNoTools,
    limit: () =>
      httpError(
        429,
        "You exceeded your current quota",
        { "retry-after": String(HOUR_S) },
        { type: "insufficient_quota" },
      ),
    settings: [
      ...[".config/opencode/opencode.json", ".config/opencode/plugins/x.js", ".cache/opencode/bin/rg"],
      ...[".local/share/opencode/bin/x", ".local/share/opencode/snapshot/x/hooks/x"],
    ],
    threads: ".local/share/opencode",
    login: ".local/share/opencode/auth.json",
  },
};
