import { CirclePause, Hourglass, Play, TriangleAlert, Unplug } from "lucide-preact";
import { clockTime, count, faultsOf } from "../../../words.ts";
import { call, session } from "../link/daemon.ts";
import { type Missing, outage } from "../link/dial.ts";
import { status } from "../state/queue.ts";
import { Sentence } from "../text/sentence.tsx";
import { Button } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";
import { projectName, spelled } from "../ui/standing.tsx";

function Outage({ missing }: { missing: Missing }) {
  const again = `xonectl web --port ${location.port || 80}${session.readOnly ? " --read-only" : ""}`;
  const [cause, next] = {
    daemon: [
      "The daemon went away.",
      "The board catches up when it is back, and keeps what you have written. To start it: xonectl ls",
    ],
    bridge: ["xonectl web has ended.", `Tasks go on without it. To carry on in this page: ${again}`],
    login: ["xonectl web was started again.", "Open the address that it printed, and this page carries on too."],
  }[missing] as [string, string];
  return (
    <Notice icon={Unplug} tone="bad">
      <strong>{cause}</strong> <Sentence text={next} />
    </Notice>
  );
}

export async function setPaused(paused: boolean, project?: string): Promise<void> {
  status.value = await call(paused ? "queue.pause" : "queue.resume", { project });
}

const resume = (label: string, project?: string) =>
  !session.readOnly && <Button icon={Play} label={label} run={() => setPaused(false, project)} />;

/** What holds the whole board back, each cause once. */
export function Banners() {
  return (
    <section class="banners" aria-label="Notices" aria-live="polite">
      {outage.value ? <Outage missing={outage.value} /> : <Holds />}
    </section>
  );
}

function Holds() {
  if (!status.value) return null;
  const { paused, pausedProjects, holds } = status.value;
  return (
    <>
      {paused && (
        <Notice icon={CirclePause} tone="warn" action={resume("Resume")}>
          <strong>The queue is paused.</strong> Running tasks go on, and no other starts.
        </Notice>
      )}
      {pausedProjects.map((project) => (
        <Notice key={project} icon={CirclePause} tone="warn" action={resume("Resume", project)}>
          <strong>{projectName(project)} is paused.</strong> None of its tasks starts.
        </Notice>
      ))}
      {holds.map(({ code, agent, tasks, until, message }) => (
        <Notice key={`${code} ${agent}`} icon={Hourglass} tone="warn" action={!paused && resume("Try now")}>
          <strong>
            {spelled(code)}: {count(tasks, "task")} held{until && ` until ${clockTime(until)}`}.
          </strong>{" "}
          <Sentence text={message} />
        </Notice>
      ))}
      {faultsOf(status.value).map((fault) => (
        <Notice key={fault} icon={TriangleAlert} tone="bad">
          <Sentence text={fault} />
        </Notice>
      ))}
    </>
  );
}
