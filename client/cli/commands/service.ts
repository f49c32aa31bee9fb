import { existsSync, readFileSync } from "node:fs";
import { Argument } from "commander";
import { Refusal } from "../../../shared/errors.ts";
import { type Paths, resolvePaths } from "../../../shared/paths.ts";
import { connectIfRunning } from "../../connection.ts";
import { install, restart, uninstall } from "../../service/install.ts";
import { jobOf } from "../../service/job.ts";
import { installedService, serviceOf } from "../../service/locate.ts";
import type { Service } from "../../service/service.ts";
import { STATUS_MS } from "../daemon.ts";
import { wholeNumber } from "../input/options.ts";
import { paragraph } from "../terminal/flow.ts";
import { printJson, printJsonLines, stdout } from "../terminal/screen.ts";
import { answer, type Output, verb } from "../verb.ts";
import { logLine, parseLogLine, serviceOverview, takeoverLines } from "../views/service.ts";

type Options = Output & { print?: boolean; tail?: number };

const TAIL = 100;

const ACTIONS = {
  async install(paths: Paths, options: Options) {
    const service = await serviceOf(paths);
    const { name, file } = service;
    if (options.print) {
      const text = service.text(jobOf(paths, process.env));
      return options.json ? printJson({ name, file, text }) : stdout.writeRaw(text);
    }
    const result = { name, file, ...(await install(service, paths)) };
    answer(options, result, (_, width) => takeoverLines("Installed and started", result, width));
  },

  async uninstall(paths: Paths, output: Output) {
    const service = await existing(paths, "There is nothing to remove.");
    await uninstall(service);
    answer(output, { name: service.name, file: service.file }, ({ name }, width) =>
      paragraph(`Removed ${name}. Tasks are kept, and go on when a verb next starts the daemon.`, width),
    );
  },

  async status(paths: Paths, output: Output) {
    const service = await existing(paths);
    const { name, file } = service;
    const [standing, notes, daemonPid] = await Promise.all([service.standing(), service.advice(), servingPid(paths)]);
    if (daemonPid !== null && standing.pid === null)
      notes.push(`A daemon runs outside the service, with pid ${daemonPid}. To take over: xonectl service restart`);
    if (standing.pid === null) process.exitCode = 3;
    answer(output, { name, file, ...standing, notes }, serviceOverview);
  },

  async restart(paths: Paths, output: Output) {
    const { name, file } = await existing(paths);
    const result = { name, file, ...(await restart(paths)) };
    answer(output, result, (_, width) => takeoverLines("Restarted", result, width));
  },

  async logs({ log }: Paths, { json, tail = TAIL }: Options) {
    const files = [`${log}.1`, log].filter((file) => existsSync(file));
    if (files.length === 0) throw new Refusal("not-found", `There is no log at ${log}`, "xonectl service install");
    const lines = files.flatMap((file) => readFileSync(file, "utf8").split("\n").filter(Boolean));
    const entries = lines.slice(-tail).map(parseLogLine);
    if (json) printJsonLines(entries);
    else stdout.write(entries.map(logLine));
  },
};

export const service = verb("service", {
  summary: "Run the daemon under systemd or launchd",
  details:
    "install records this shell's PATH and this Node, so run it again when they change. It takes over from a running daemon, whose turns are cut and go on. status exits with 3 if the service is stopped.",
  examples: ["xonectl service install", "xonectl service install --print", "xonectl service logs --tail 20"],
})
  .addArgument(new Argument("[action]", "What to do").choices(Object.keys(ACTIONS)).default("status"))
  .option("--print", "With install: print the file and change nothing")
  .option("--tail <count>", `With logs: this many lines (default: ${TAIL})`, wholeNumber(1))
  .action((action: keyof typeof ACTIONS, options: Options) => {
    for (const [option, owner] of [["print", "install"] as const, ["tail", "logs"] as const]) {
      if (options[option] && action !== owner)
        throw new Refusal("usage", `--${option} goes only with ${owner}.`, "xonectl service --help");
    }
    return ACTIONS[action](resolvePaths(), options);
  });

async function existing(paths: Paths, next = "xonectl service install"): Promise<Service> {
  const service = await installedService(paths);
  if (service) return service;
  throw new Refusal("not-found", `No service is installed for ${paths.state}`, next);
}

async function servingPid(paths: Paths): Promise<number | null> {
  const daemon = await connectIfRunning(paths.socket);
  return daemon && (await daemon.call("daemon.status", {}, STATUS_MS).finally(daemon.close)).pid;
}
