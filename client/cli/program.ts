import { Command, CommanderError, Option } from "commander";
import { version } from "../../shared/version.ts";
import { accept } from "./commands/accept.ts";
import { add } from "./commands/add.ts";
import { agent } from "./commands/agent.ts";
import { attach } from "./commands/attach.ts";
import { completion } from "./commands/completion.ts";
import { diff } from "./commands/diff.ts";
import { discard } from "./commands/discard.ts";
import { doctor } from "./commands/doctor.ts";
import { edit } from "./commands/edit.ts";
import { feedback } from "./commands/feedback.ts";
import { gc } from "./commands/gc.ts";
import { init } from "./commands/init.ts";
import { land } from "./commands/land.ts";
import { log } from "./commands/log.ts";
import { ls } from "./commands/ls.ts";
import { mcp } from "./commands/mcp.ts";
import { move } from "./commands/move.ts";
import { pause } from "./commands/pause.ts";
import { preflight } from "./commands/preflight.ts";
import { report } from "./commands/report.ts";
import { restore } from "./commands/restore.ts";
import { resume } from "./commands/resume.ts";
import { retry } from "./commands/retry.ts";
import { review } from "./commands/review.ts";
import { rewind } from "./commands/rewind.ts";
import { schedule } from "./commands/schedule.ts";
import { service } from "./commands/service.ts";
import { show } from "./commands/show.ts";
import { shutdown } from "./commands/shutdown.ts";
import { stack } from "./commands/stack.ts";
import { stats } from "./commands/stats.ts";
import { status } from "./commands/status.ts";
import { stop } from "./commands/stop.ts";
import { timeline } from "./commands/timeline.ts";
import { undo } from "./commands/undo.ts";
import { wait } from "./commands/wait.ts";
import { web } from "./commands/web.ts";
import { usageError } from "./failure.ts";
import { stdout } from "./terminal/screen.ts";

const VERBS: Record<string, Command[]> = {
  Queue: [add, edit, move, pause, resume, schedule, preflight],
  Watch: [ls, show, attach, log, diff, timeline, wait, status, report, stats, web],
  Decide: [review, feedback, retry, stop, accept, rewind, discard, restore, stack, land, undo],
  Operate: [init, agent, doctor, service, gc, shutdown, completion, mcp],
};

const EXAMPLES = `
Examples:
  xonectl init
  xonectl add "Fix the crash on an empty file"
  xonectl attach 1
  xonectl show 1

Every verb takes --json and --help.`;

export const program = new Command("xonectl")
  .description(
    "Queue coding tasks for agents. Each ends as a branch with evidence that it works, or says what it needs.",
  )
  .usage("<verb> [options]")
  .version(version, "-V, --version", "Print the version")
  .helpOption("-h, --help", "Print this help")
  .addOption(new Option("--json").hideHelp())
  .enablePositionalOptions()
  .configureHelp({ subcommandTerm: (verb) => verb.name() })
  .configureOutput({ writeOut: (text) => stdout.write(text), writeErr: () => {} })
  .addHelpText("after", EXAMPLES)
  .hook("preAction", (_, verb) => void verb.setOptionValue("json", verb.optsWithGlobals().json));

for (const [group, verbs] of Object.entries(VERBS)) {
  for (const verb of verbs) {
    verb.copyInheritedSettings(program).helpGroup(`${group}:`).option("--json", "Print JSON");
    program.addCommand(verb.exitOverride((error) => leave(error, `xonectl ${verb.name()}`)));
  }
}
program.commandsGroup("Operate:").helpCommand("help [verb]", "Print the help of a verb");
program.exitOverride((error) => leave(error, "xonectl"));

/** Runs one command line. Rejects with a `Refusal` if it is not a valid one. */
export async function run(args: string[]): Promise<void> {
  await program.parseAsync(args.length > 0 ? args : ["--help"], { from: "user" }).catch((error) => {
    if (!(error instanceof CommanderError)) throw error;
  });
}

/** Commander calls this in place of exiting, after help as well as after a mistake. */
function leave(error: CommanderError, command: string): never {
  throw error.exitCode === 0 ? error : usageError(error, command);
}
