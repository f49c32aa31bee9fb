import { runChild } from "../../process/child.ts";
import type { TurnContext } from "../agent.ts";
import type { Launch } from "./conversation.ts";
import type { Memory } from "./memory.ts";
import { forget } from "./session.ts";

/**
 * Brings the thread to this turn's workspace, or else gives it up: left as it is, an agent may go on working in the old
 * folder, which by now is another task's.
 */
export async function moveThread(launch: Launch, memory: Memory, turn: TurnContext): Promise<void> {
  const { entry } = memory;
  if (!entry || entry.cwd === turn.site.cwd) return;
  // A move that is cut may leave the thread in either folder.
  await memory.amend({ cwd: null, moved: true });
  if (launch.dialect.movesThreads || (await carry(launch, entry.sessionId, turn))) {
    return memory.amend({ cwd: turn.site.cwd });
  }
  await forget("The agent's thread belongs to a workspace that another task has", { memory, turn });
}

/** In the sandbox, since the agent may have put links in its own folder. */
async function carry({ moveScript, command: [program = ""], env, own }: Launch, id: string, turn: TurnContext) {
  if (!moveScript) return false;
  const { site, signal } = turn;
  const command = ["/bin/sh", "-ec", moveScript, "sh", id, site.cwd, program];
  const { code } = await runChild(site, { command, env, own, signal, onOutput() {} });
  signal.throwIfAborted();
  return code === 0;
}

/** The thread is full of paths in the old folder. */
export const wordOfMove = ({ site }: TurnContext) =>
  `Your workspace has moved, with all your work, to ${site.cwd}. Use no path in the folder that you had before.`;
