import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { AgentInfo } from "../../shared/agents.ts";
import type { Paths } from "../../shared/paths.ts";
import { connectIfRunning } from "../connection.ts";
import { prepareLog, startDaemon } from "../start.ts";
import { stopDaemon } from "../stop.ts";
import { jobOf } from "./job.ts";
import type { Service } from "./service.ts";

/** Writes the service's file, and has its daemon take over from any other. */
export async function install(service: Service, paths: Paths) {
  const text = service.text(jobOf(paths, process.env));
  // Where there is nothing to run a service, this refuses before anything has changed.
  await service.standing();
  const isNew = !existsSync(service.file);
  mkdirSync(dirname(service.file), { recursive: true });
  // From here on a verb starts the service, and no daemon of its own that would win the lock.
  writeFileSync(service.file, text, { mode: 0o644 });
  prepareLog(paths);
  const cut = await stopAny(paths);
  await service.load().catch((error) => {
    if (isNew) rmSync(service.file);
    throw error;
  });
  return { cut, notes: [...(await start(paths)), ...(await service.advice())] };
}

export async function restart(paths: Paths) {
  return { cut: await stopAny(paths), notes: await start(paths) };
}

export async function uninstall(service: Service): Promise<void> {
  // The file goes in any case: while it is there, no verb starts a daemon by itself.
  await service.unload().finally(() => rmSync(service.file));
}

/** Resolves with the number of tasks that were running. */
async function stopAny(paths: Paths): Promise<number> {
  const daemon = await connectIfRunning(paths.socket);
  return daemon ? (await stopDaemon(daemon)).running : 0;
}

/** Resolves with what this shell has and the service's daemon lacks. */
async function start(paths: Paths): Promise<string[]> {
  const daemon = await startDaemon(paths, paths.socket);
  const { configured } = await daemon.call("agent.list", {}).finally(daemon.close);
  const proxies = Object.keys(process.env).filter((name) => /^(https?|all)_proxy$/i.test(name) && process.env[name]);
  return [
    ...configured.flatMap((agent) => faultNote(agent, paths)),
    ...proxies.map((name) => `${name} is not written to the service's file, since it may hold a password.`),
  ];
}

function faultNote({ name, installed, keyVariable: key, fault }: AgentInfo, paths: Paths): string[] {
  if (!fault) return [];
  if (!installed || !key || !process.env[key])
    return [`The agent "${name}" cannot run. ${fault.message} ${fault.next}`];
  return [
    `The key of the agent "${name}" is only in this shell, and a service does not get it. Its tasks wait until you put ${key}=… in ${paths.keys}, with the mode 600.`,
  ];
}
