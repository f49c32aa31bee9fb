import { messageOf } from "../../shared/errors.ts";
import type { AgentEvent } from "../../shared/events.ts";
import { limits, MB } from "../../shared/limits.ts";
import type { Agent, Request, TurnResult } from "../agents/agent.ts";
import { secretsOf } from "../agents/agents.ts";
import { formatDuration } from "../config/duration.ts";
import { Deadline } from "../process/deadline.ts";
import type { TurnEnd } from "../store/turns.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Checkpoints } from "./checkpoints.ts";
import { Meter } from "./meter.ts";
import { type Attempt, Interruption, type Report } from "./ports.ts";
import { redact } from "./redact.ts";
import { firstRequest, nextRequest } from "./requests.ts";
import { siteOf, type Work } from "./work.ts";

/** The end of a turn's last message is kept on the task. The transcript has all of it. */
const MESSAGE_LENGTH = 16_000;

const FLOOD = new Interruption("limit", `The agent's output passed ${limits.turnOutputBytes / MB} MB in one turn`);

/** Runs the agent under the stall limit and the budgets. Never rejects: however the turn ends, there are files to commit. */
export async function superviseTurn(
  attempt: Attempt,
  work: Work,
  workspace: Workspace,
  { n, agent, instructions }: { n: number; agent: Agent; instructions: string },
): Promise<TurnEnd & Report> {
  const { config, journal, allowance } = attempt;
  const timeLeft = await allowance.timeLeft(attempt.task.agent);
  const controller = new AbortController();
  const signal = AbortSignal.any([attempt.signal, controller.signal]);
  const openCalls = new Set<string>();
  // A tool call may be the project's whole test suite.
  const patience = () => Math.max(config.stall_timeout, openCalls.size > 0 ? work.project.config.check_timeout : 0);
  const stall = new Deadline(patience(), () => {
    controller.abort(new Interruption("stall", `The agent gave no sign of life for ${formatDuration(patience())}`));
  });
  const alive = () => stall.restart(patience());
  const checkpoints = new Checkpoints(attempt, work, workspace, n, alive);
  const cutForBudget = (why: string) => controller.abort(new Interruption("limit", why));
  const meter = new Meter(allowance, attempt.task.agent, cutForBudget, timeLeft);

  let output = 0;
  const emit = (event: AgentEvent) => {
    if (event.type === "tool-call") openCalls.add(event.callId);
    if (event.type === "tool-result") openCalls.delete(event.callId);
    alive();
    if (output > limits.turnOutputBytes) return controller.abort(FLOOD);
    journal.emit(event);
    meter.see(event);
    output += "text" in event ? Buffer.byteLength(event.text) : 0;
  };
  const request = async (remembers: boolean): Promise<Request> => {
    const [task, messages] = await Promise.all([journal.task(), journal.messages()]);
    const request = remembers ? nextRequest(task, messages) : firstRequest(task, messages, work.files);
    journal.emit({ type: "request", text: request.text, fresh: !remembers });
    return request;
  };
  const lateFeedback = async () => {
    if (meter.overrun) cutForBudget(meter.overrun);
    return !signal.aborted && (await journal.messages()).some(({ status }) => status === "pending")
      ? request(true)
      : null;
  };

  const site = siteOf(attempt, work, workspace);
  const result = await agent
    .runTurn({
      role: "worker",
      site: { ...site, env: { ...site.env, XONE_ROLE: "worker", XONE_TURN: String(n) } },
      thread: journal.thread(agent.threadFormat),
      checkpoint: (how) => checkpoints.take(how?.still),
      instructions,
      request,
      lateFeedback,
      emit,
      alive,
      signal,
    })
    .catch((error): TurnResult => ({ outcome: "cut", cause: "error", detail: messageOf(error), message: "" }));
  // Read before anything else is awaited: a stop that comes after the agent has finished does not cut its turn.
  const interruption = signal.reason instanceof Interruption ? signal.reason : null;
  stall.cancel();
  await Promise.all([meter.close(), checkpoints.close()]);

  const said = { message: redact(result.message, secretsOf(config)).slice(-MESSAGE_LENGTH), silent: !meter.heard };
  // An agent that finished with its last tokens has finished. A command that exits with 0 when told to end has not.
  const finished = result.outcome === "completed" && interruption?.why === "limit" && agent.threadFormat !== null;
  if (interruption && !finished)
    return { ...said, outcome: "cut", cause: interruption.why, detail: interruption.message };
  if (result.outcome === "completed") return { ...said, outcome: "completed", cause: null, detail: null };
  const detail = attempt.scrub(result.detail).replace(/\.$/, "");
  return { ...said, outcome: "cut", cause: result.cause, detail, outage: result.outage };
}
