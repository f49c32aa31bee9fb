import { join } from "node:path";
import type { OwnFiles } from "../../../process/site.ts";
import { freezeAllBut } from "./freeze.ts";
import type { Occasion, Preset } from "./preset.ts";

const STATE = /^(auth\.json|opencode.*\.db(-\w+)?|log|storage|tool-output|snapshot|repos)$/;

/** `small` is the model that only makes up a title. */
const FAILED_REQUEST =
  /^timestamp=\S+ level=ERROR .*message="stream error" .*small=false .*error\.error="(?:AI_\w+: )?(.*)"/;

const READ_ONLY = { "*": "deny", read: "allow", grep: "allow", glob: "allow", external_directory: "ask" };

/** An import rebinds a thread to the current folder. A release in which it does not must fail the last line. */
const MOVE = `file=$(mktemp)
trap 'rm -f "$file"' EXIT
"$3" export "$1" > "$file"
"$3" import "$file"
"$3" export "$1" > "$file"
grep -m 1 '"directory":' "$file" | grep -qF "\\"$2\\""`;

export const opencode: Preset = {
  title: "OpenCode",
  command: ["opencode", "acp"],
  package: "opencode-ai@1.19.6",
  tool: "opencode",
  login: "opencode auth login",
  // Each of its providers has a variable of its own.
  keyVariables: [],

  retryInLog: (line) => line.match(FAILED_REQUEST)?.[1],

  prepare: async (occasion) => ({
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      // Its log is the only place where it says that it is waiting out a limit.
      OPENCODE_PRINT_LOGS: "1",
      OPENCODE_LOG_LEVEL: "ERROR",
      ...(occasion.role === "judge" && {
        OPENCODE_PERMISSION: JSON.stringify(READ_ONLY),
        OPENCODE_DISABLE_PROJECT_CONFIG: "1",
      }),
    },
    own: await ownFiles(occasion),
    modes: ["build"],
    moveScript: MOVE,
  }),
};

async function ownFiles({ home, env }: Occasion): Promise<OwnFiles> {
  const xdg = (kind: string, usual: string) => join(env[`XDG_${kind}_HOME`] ?? join(home, usual), "opencode/");
  const [data, config] = [xdg("DATA", ".local/share"), xdg("CONFIG", ".config")];
  return {
    writable: [data],
    readable: [config],
    // It does not start unless this file is there or can be written.
    frozen: [
      { path: join(config, ".gitignore"), content: "node_modules\n" },
      ...(await freezeAllBut(data, (name) => STATE.test(name), ["bin/"])),
    ],
    // The first two hold git repositories, whose hooks would run.
    copied: [join(data, "snapshot/"), join(data, "repos/"), xdg("STATE", ".local/state")],
  };
}
