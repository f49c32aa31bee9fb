import { createModelAgent } from "../../../../daemon/agents/model/index.ts";
import { runCall } from "../../../../daemon/agents/model/tools/call.ts";
import { toolsFor } from "../../../../daemon/agents/model/tools/index.ts";
import { UserConfig } from "../../../../daemon/config/user.ts";
import { siteIn } from "../../../support/sandbox.ts";
import { repository } from "../../../support/scratch.ts";

/** A `TurnContext` on a new repository, which records what the agent does with it. It can serve several turns. */
export function turnIn(files = {}, { site, config, ...more } = {}) {
  const root = repository(files);
  const controller = new AbortController();
  const turn = {
    root,
    events: [],
    stored: [],
    /** Each `thread.write`, as `{ from, entries, delivered }`. */
    writes: [],
    checkpoints: 0,
    abort: () => controller.abort(),
    eventsOf: (type) => turn.events.filter((event) => event.type === type),

    role: "worker",
    site: { ...siteIn(root, { sandbox: false, ...config }), ...site },
    instructions: "Standing instructions.",
    request: async (remembers) => ({ text: remembers ? "Continue." : "The brief.", attachments: [], carries: [] }),
    lateFeedback: async () => null,
    thread: {
      read: async () => turn.stored,
      async write(from, entries, delivered = []) {
        const copy = JSON.parse(JSON.stringify(entries));
        turn.stored.splice(from, turn.stored.length, ...copy);
        turn.writes.push({ from, entries: copy, delivered });
      },
    },
    emit: (event) => turn.events.push(event),
    alive() {},
    async checkpoint() {
      turn.checkpoints++;
    },
    signal: controller.signal,
    ...more,
  };
  return turn;
}

/** The agent for an `[agents.NAME]` table, with the config's defaults. */
export const agentFor = (table, key = "dummy-key") =>
  createModelAgent(UserConfig.parse({ agents: { it: table } }).agents.get("it"), key ?? undefined);

/** Calls a tool as the model would, and resolves with `{ ok, text }`. */
export const use = (turn, tool, input) => runCall({ id: "1", tool, input }, toolsFor(turn.role), turn);
