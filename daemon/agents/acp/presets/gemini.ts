import { join } from "node:path";
import type { OwnFiles } from "../../../process/site.ts";
import { freezeAllBut } from "./freeze.ts";
import type { Occasion, Preset } from "./preset.ts";

const STATE =
  /^(oauth_creds\.json|gemini-credentials\.json|google_accounts\.json|installation_id|projects\.json|tmp|history)$/;

const SETTINGS = [
  ...["settings.json", "trustedFolders.json", "trusted_hooks.json", ".env", "GEMINI.md"],
  ...["acknowledgments/", "agents/", "bin/", "commands/", "extensions/", "policies/", "skills/", "tmp/bin/"],
];

/** It keeps a folder of threads for each path, which a file in that folder names. It adopts one that it finds. */
const MOVE = `cd "\${GEMINI_CLI_HOME:-$HOME}/.gemini/tmp"
short=$(printf %.8s "$1")
to=$(grep -lxF -- "$2" */.project_root | head -n 1)
if [ -z "$to" ]; then to=xone-$short-$(date +%s)/.project_root; mkdir "\${to%/*}"; printf %s "$2" > "$to"; fi
chats=\${to%/*}/chats
mkdir -p "$chats"
for file in */chats/session-*-"$short".json*; do [ "\${file%/*}" = "$chats" ] || mv -- "$file" "$chats"; done`;

export const gemini: Preset = {
  title: "Gemini CLI",
  command: ["gemini", "--acp"],
  package: "@google/gemini-cli@0.72.0",
  tool: "gemini",
  login: "gemini",
  keyVariables: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
  rawLinksOnly: true,
  failsInSilence: true,

  // Its input includes what came from the cache, and its output leaves out its thinking.
  usage: ({ inputTokens, outputTokens, cachedReadTokens, thoughtTokens }) => ({
    input: Math.max(0, inputTokens - cachedReadTokens),
    output: outputTokens + thoughtTokens,
    cacheRead: cachedReadTokens,
    cacheWrite: 0,
  }),

  prepare: async (occasion) => ({
    env: {
      NO_BROWSER: "1",
      GEMINI_CLI_NO_RELAUNCH: "true",
      // It reads a project's guide and settings only in a folder that it trusts, and a judge must read neither.
      GEMINI_CLI_TRUST_WORKSPACE: String(occasion.role === "worker"),
      // Its own sandbox needs a container engine, which xone's hides.
      ...(occasion.confined && { GEMINI_SANDBOX: "false" }),
    },
    own: await ownFiles(occasion),
    // In this mode it asks before every change and command. `plan` would have a judge write a plan.
    modes: ["default"],
    moveScript: MOVE,
  }),
};

async function ownFiles({ home, env }: Occasion): Promise<OwnFiles> {
  const folder = join(env.GEMINI_CLI_HOME ?? home, ".gemini");
  return {
    writable: [`${folder}/`, join(folder, "tmp/")],
    readable: [],
    frozen: await freezeAllBut(folder, (name) => STATE.test(name), SETTINGS),
    // Git repositories, whose hooks would run.
    copied: [join(folder, "history/")],
  };
}
