import { join } from "node:path";
import type { OwnFiles } from "../../../process/site.ts";
import { freezeAllBut } from "./freeze.ts";
import type { Occasion, Preset } from "./preset.ts";

const STATE = /^(\.credentials\.json.*|\.claude\.json|projects|todos|tasks|session-env|shell-snapshots|sessions)$/;

const SETTINGS = [
  ...["settings.json", "settings.local.json", "remote-settings.json", "daemon.json", "CLAUDE.md"],
  ...["agents/", "backups/", "commands/", "daemon/", "hooks/", "jobs/", "local/", "output-styles/", "plugins/"],
  ...["rules/", "skills/", "workflows/"],
];

/** These wait for a person or for a later time, or move the work out of the workspace's own files. */
const UNSUITED = ["EnterPlanMode", "ScheduleWakeup", "CronCreate", "EnterWorktree"];

export const claude: Preset = {
  title: "Claude Code",
  command: ["claude-agent-acp"],
  package: "@agentclientprotocol/claude-agent-acp@0.119.2",
  tool: "claude",
  login: "claude /login",
  adapterLogin: "claude-agent-acp --cli auth login",
  keyVariables: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"],
  movesThreads: true,

  prepare: async (occasion) => ({
    env: {
      DISABLE_AUTOUPDATER: "1",
      // About a minute of retries, which it makes in silence.
      CLAUDE_CODE_MAX_RETRIES: "7",
      // Its process ends with the turn, so nothing could wake it.
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
      // It keys its notes by path, and tasks take turns in a workspace.
      CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
    },
    own: await ownFiles(occasion),
    // In this mode it asks xone. In `auto` it would ask a second model, at the person's cost.
    modes: ["default"],
    meta: { claudeCode: { options: options(occasion) } },
  }),
};

/** A judge gets only tools that read: `plan` mode would have it write a plan instead of a verdict. */
function options({ role, confined }: Occasion) {
  return {
    ...(confined && { sandbox: { enabled: false } }),
    ...(role === "judge"
      ? { tools: ["Read", "Grep", "Glob"], settingSources: ["user"], strictMcpConfig: true }
      : { disallowedTools: UNSUITED }),
  };
}

async function ownFiles({ home, env, workspaces }: Occasion): Promise<OwnFiles> {
  const folder = env.CLAUDE_CONFIG_DIR ?? join(home, ".claude");
  // It names a project's threads and notes after the project's path.
  const ours = workspaces.replace(/[^a-zA-Z0-9]/g, "-");
  return {
    writable: [`${folder}/`, join(folder, "projects/")],
    // Its login on macOS.
    readable: [join(home, "Library/Keychains")],
    frozen: [
      ...(await freezeAllBut(folder, (name) => STATE.test(name), SETTINGS)),
      ...(await freezeAllBut(join(folder, "projects"), (name) => name.startsWith(`${ours}-`))),
    ],
    // The first lists MCP servers. The person's own sessions run the scripts in the next two.
    copied: [
      join(env.CLAUDE_CONFIG_DIR ?? home, ".claude.json"),
      ...["session-env/", "shell-snapshots/", "sessions/"].map((name) => join(folder, name)),
    ],
  };
}
