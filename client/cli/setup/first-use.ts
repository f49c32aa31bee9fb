import { existsSync, renameSync } from "node:fs";
import type { AgentChoice, AgentInfo } from "../../../shared/agents.ts";
import { Refusal } from "../../../shared/errors.ts";
import type { Result } from "../../../shared/methods.ts";
import { resolvePaths } from "../../../shared/paths.ts";
import type { Finding } from "../../../shared/status.ts";
import { ask, askPatiently } from "../daemon.ts";
import { stderr } from "../terminal/screen.ts";
import { line } from "../terminal/text.ts";
import { isFault } from "../views/findings.ts";
import { setupReport } from "../views/setup.ts";
import { type Answers, interview, nothingFound } from "./interview.ts";
import { saveKey } from "./keys-file.ts";

/** What first use did. */
export interface Setup {
  config: string;
  /** Null if the config was kept as it was. */
  agent: AgentInfo | null;
  /** The file that has a replaced config, and the one that now has the key. */
  keptAs: string | null;
  keySaved: string | null;
  /** The npm package that was installed for it. */
  installed: string | null;
  /** What would still stop a task. */
  faults: Finding[];
}

interface Wishes extends Partial<Answers> {
  asks: boolean;
  force?: boolean;
}

/** The daemon may be older than this shell, so it is told which variables the shell has, though not their values. */
const variables = () => Object.keys(process.env).filter((name) => process.env[name]);

export const listAgents = () => ask("agent.list", { variables: variables() });

export const installAdapter = (preset: string, what = `the program for ${preset}`) =>
  askPatiently(`Installing ${what}`, "agent.install", { preset });

/** Configures the agent that is named, chosen by the person or found first. Without `force`, it only ever adds. */
export async function setUp({ asks, force = false, ...given }: Wishes): Promise<Setup> {
  const paths = resolvePaths();
  const keptAs = force && existsSync(paths.config) ? `${paths.config}.old` : null;
  const listing = await listAgents().catch((error) => {
    // A bad config keeps the daemon from starting. It is put back at once, since the person may yet back out.
    if (!(keptAs && error instanceof Refusal && error.next === `Correct ${paths.config}`)) throw error;
    renameSync(paths.config, keptAs);
    return listAgents().finally(() => renameSync(keptAs, paths.config));
  });
  if (!given.choice && !force && listing.configured.length > 0) {
    return { config: paths.config, agent: null, keptAs, keySaved: null, installed: null, faults: await findFaults() };
  }

  const answers = given.choice ? given : asks ? await interview(listing, paths.keys) : { ...given, install: false };
  const choice = answers.choice ?? firstFound(listing);
  let agent = await ask("agent.add", { ...choice, variables: variables(), replace: force });
  const keySaved = answers.saveKey ? saveKeyOf(agent, paths.keys) : null;
  const installed = answers.install && !agent.installed ? agent.package : null;
  if (installed && choice.preset) await installAdapter(choice.preset, installed);
  agent = (await listAgents()).configured.find(({ name }) => name === agent.name) ?? agent;
  return { config: paths.config, agent, keptAs, keySaved, installed, faults: await findFaults() };
}

/** Lets the first `add` on a terminal do what `init` would have done. */
export async function setUpIfNew(): Promise<void> {
  const { agent, config } = await ask("daemon.status", {});
  if (agent !== null || config.error !== null || (await listAgents()).configured.length > 0) return;
  stderr.write(line("No agent is configured yet. The task is added once one is."), "\n");
  const setup = await setUp({ asks: true });
  // The add itself is about to be refused for that one.
  const faults = setup.faults.filter(({ subject }) => subject !== "sandbox");
  stderr.write(setupReport({ ...setup, faults }, stderr.width));
}

/** Returns the file, or null if this shell has no such key. */
function saveKeyOf({ keyVariable }: AgentInfo, file: string): string | null {
  const key = keyVariable && process.env[keyVariable];
  if (!key) return null;
  saveKey(file, keyVariable, key);
  return file;
}

function firstFound(listing: Result<"agent.list">): AgentChoice {
  const [offer] = listing.found;
  if (offer) return offer.choice;
  throw new Refusal("no-agent", nothingFound(listing), "Name an agent with the options in xonectl init --help");
}

const findFaults = async () => (await ask("daemon.doctor", { trial: false })).filter(isFault);
