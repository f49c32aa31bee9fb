import type { Params } from "../../../shared/methods.ts";
import { withDaemon } from "../daemon.ts";
import { interview } from "../preflight/interview.ts";
import { withProgress } from "../preflight/progress.ts";
import { canAsk } from "../terminal/prompt.ts";
import { stdout } from "../terminal/screen.ts";
import { answer, type Output, verb } from "../verb.ts";
import { findingLines, isFault } from "../views/findings.ts";
import { outlook, proposalLines } from "../views/preflight.ts";

export const preflight = verb("preflight", {
  summary: "Find out now what would stop the queue tonight",
  details:
    "It tries each agent, runs each project's set-up and checks at the base, and looks at the sandbox, commit signing, disk and power. No task starts meanwhile. It exits with 1 if it finds a fault.",
  examples: ["xonectl preflight", "xonectl preflight --ask", "xonectl preflight --no-trial --wait 10m"],
})
  .option("--ask", "Have the agent read each project, ask its questions and propose briefs")
  .option("--no-trial", "Do not ask each agent for one word, which costs a few tokens")
  .option("--wait <duration>", 'How long to wait for a project that has no free slot (default: "2m")')
  .action(({ json, ...params }: Output & Params<"queue.preflight">) =>
    withDaemon(async (daemon) => {
      const result = await withProgress(daemon, params, { silent: json === true });
      const { findings, proposals } = result;
      if (findings.some(isFault)) process.exitCode = 1;
      if (!params.ask || !canAsk(json)) {
        return answer({ json }, result, (_, width) => [
          findingLines(findings, width),
          proposals.map((proposal) => proposalLines(proposal, width)),
          outlook(result, width),
        ]);
      }
      stdout.write(findingLines(findings, stdout.width));
      stdout.write(outlook(await interview(daemon, result), stdout.width));
    }),
  );
