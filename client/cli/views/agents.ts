import type { AgentInfo, Offer } from "../../../shared/agents.ts";
import type { Result } from "../../../shared/methods.ts";
import { oneLine } from "../../words.ts";
import { paragraph } from "../terminal/flow.ts";
import { bold, dim, green, line, type Text, yellow } from "../terminal/text.ts";
import { truncate } from "../terminal/width.ts";
import { holdNotice } from "./daemon.ts";
import { dotted, nextStep, warning } from "./phrases.ts";

const margin = "  ";

/** What an agent is and who pays for it. `notes` end its first line. */
function agentLines({ name, kind, title, model, billing }: AgentInfo, width: number, ...notes: Text[]): Text {
  const heading = dotted(bold(oneLine(name)), ...notes, dim(kind), oneLine(title), model && oneLine(model));
  return [line(truncate(heading, width)), paragraph(billing, width, { margin })];
}

/** The same for one that was just added, which may not be the one that tasks get. */
export function newAgentLines(agent: AgentInfo, width: number): Text {
  const how = `It is not the default. To use it, give add --agent ${agent.name}`;
  return [
    agentLines(agent, width, agent.isDefault && green("default")),
    !agent.isDefault && paragraph(how, width, { margin }),
  ];
}

export function faultLines({ fault }: AgentInfo, width: number): Text {
  return fault && [warning(fault.message, width, margin), nextStep(fault.next, width, margin)];
}

export function agentList({ configured, found, presets }: Result<"agent.list">, width: number): Text {
  const others = found.filter(({ inUse }) => !inUse);
  const installed = (agent: AgentInfo) =>
    agent.kind !== "model" &&
    (agent.installed ? "installed" : yellow(agent.package ? "adapter not installed" : "not installed"));
  return [
    configured.length === 0 && line("No agent is configured."),
    configured.map((agent) => [
      agentLines(agent, width, agent.isDefault && green("default"), installed(agent)),
      faultLines(agent, width),
      // A fault that is known beforehand is also the cause of the hold.
      agent.hold && !agent.fault && warning(holdNotice(agent.hold), width, margin),
    ]),
    others.length > 0 && ["\n", line(dim("Found here, and not in the config:"))],
    others.map((offer) => [
      agentLines(offer, width, installed(offer)),
      line(margin, dim("To use it: "), commandFor(offer)),
    ]),
    configured.length + others.length === 0 &&
      nextStep(`xonectl init\nor xonectl agent install ${presets.join("|")}`, width),
  ];
}

function commandFor({ choice: { preset, provider }, installed }: Offer): string {
  if (!preset) return `xonectl init --provider ${provider}`;
  return installed ? `xonectl init --preset ${preset}` : `xonectl agent install ${preset}`;
}
