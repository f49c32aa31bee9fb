import { type ClientContext, PROTOCOL_VERSION, RequestError } from "@agentclientprotocol/sdk";
import { version } from "../../../shared/version.ts";
import type { TurnContext } from "../agent.ts";
import { failureOf, TurnFailed, unavailable } from "./failure.ts";
import { ProgramGone } from "./link.ts";
import type { Entry, Memory } from "./memory.ts";
import type { Preparation } from "./presets/preset.ts";
import { type Capabilities, Greeting, NewSession, Offer } from "./wire.ts";

export interface Session extends Offer {
  sessionId: string;
}

export interface Opening {
  agent: ClientContext;
  capabilities: Capabilities;
  meta?: Preparation["meta"];
  memory: Memory;
  turn: TurnContext;
}

/** A program that cannot even greet would fail every task alike. */
export async function greet(agent: ClientContext): Promise<Capabilities> {
  const answer = await agent
    .request("initialize", {
      protocolVersion: PROTOCOL_VERSION,
      clientInfo: { name: "xone", version },
      // With no files or terminals on offer, the agent uses its own, inside the sandbox.
      clientCapabilities: { session: { notices: {} } },
    })
    .catch((error) => {
      const failure = failureOf(error);
      throw new TurnFailed(failure.outage ? failure : unavailable(failure.detail));
    });
  const greeting = Greeting.safeParse(answer).data;
  if (greeting?.protocolVersion === PROTOCOL_VERSION) return greeting.agentCapabilities ?? {};
  throw new TurnFailed(unavailable(`The agent's program does not speak version ${PROTOCOL_VERSION} of ACP`));
}

/** The task's own session if it can be had, and else a new one, which is stored before it is used. */
export async function openSession(opening: Opening): Promise<Session> {
  const { agent, meta, memory, turn } = opening;
  const { cwd } = turn.site;
  const resumed = memory.entry && (await resume(memory.entry, opening));
  if (resumed) return resumed;
  const session = NewSession.safeParse(await agent.request("session/new", { cwd, mcpServers: [], _meta: meta })).data;
  if (!session) throw new TurnFailed(unavailable("The agent's program opened a session that has no id"));
  await memory.set({ sessionId: session.sessionId, cwd, briefed: false, usd: 0 });
  return session;
}

async function resume({ sessionId }: Entry, opening: Opening): Promise<Session | null> {
  const { agent, capabilities, meta, turn } = opening;
  const methods = [
    ...(capabilities.sessionCapabilities?.resume ? ["session/resume"] : []),
    ...(capabilities.loadSession ? ["session/load"] : []),
  ];
  for (const method of methods) {
    try {
      const answer = await agent.request(method, { sessionId, cwd: turn.site.cwd, mcpServers: [], _meta: meta });
      return { ...Offer.safeParse(answer).data, sessionId };
    } catch (error) {
      turn.signal.throwIfAborted();
      // It would die of the same thread in every later turn.
      if (error instanceof ProgramGone) await forget("The agent's program ended while it read its thread", opening);
      // An outage says nothing about the thread.
      if (!(error instanceof RequestError) || failureOf(error).outage) throw error;
    }
  }
  return forget(methods.length > 0 ? THREAD_GONE : "This agent cannot resume a thread", opening);
}

export const THREAD_GONE = "The agent no longer has its thread, or cannot read it";

export async function forget(why: string, { memory, turn }: Pick<Opening, "memory" | "turn">): Promise<null> {
  if (memory.entry?.briefed) turn.emit({ type: "notice", text: `${why}. A fresh thread starts, with a handover.` });
  await memory.set(null);
  return null;
}
