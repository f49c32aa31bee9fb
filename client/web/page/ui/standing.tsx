import {
  Archive,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  GitMerge,
  LoaderCircle,
  type LucideIcon,
} from "lucide-preact";
import type { Changes } from "../../../../shared/evidence.ts";
import type { Caveat, Reason, State, Task } from "../../../../shared/task.ts";
import { age, clockTime, count, grouped, withTilde } from "../../../words.ts";
import { session } from "../link/daemon.ts";
import { now } from "../state/queue.ts";
import { taskPath } from "../state/route.ts";
import { visible } from "../text/sentence.tsx";
import type { Tone } from "./notice.tsx";

export const STATES: Record<State, { label: string; icon: LucideIcon; tone: Tone }> = {
  queued: { label: "Queued", icon: CircleDashed, tone: "plain" },
  running: { label: "Running", icon: LoaderCircle, tone: "accent" },
  parked: { label: "Needs you", icon: CircleAlert, tone: "warn" },
  done: { label: "Done", icon: CircleCheck, tone: "good" },
  discarded: { label: "Discarded", icon: Archive, tone: "plain" },
};

const LANDED = { label: "Landed", icon: GitMerge, tone: "accent" };

/** A code, such as `checks-failed`, as words. */
export const spelled = (code: string) => code.charAt(0).toUpperCase() + code.slice(1).replaceAll("-", " ");

export const projectName = (folder: string) => folder.slice(folder.lastIndexOf("/") + 1) || folder;

export const homeRelative = (path: string) => withTilde(path, session.home);

/** A reason without the words that every one of its kind has. */
export const gistOf = ({ message }: Reason) => message.replace(/^The agent asks:|A retry [^.]*\.$/g, "").trim();

export function TaskName({ id, title }: Pick<Task, "id" | "title">) {
  return (
    <a class="task-name" href={taskPath(id)}>
      <span class="id">#{id}</span> {visible(title)}
    </a>
  );
}

export function StateTag({ task }: { task: Pick<Task, "state" | "landed"> }) {
  const { label, icon: Icon, tone } = task.landed ? LANDED : STATES[task.state];
  return (
    <span class={`tag ${tone}`}>
      <Icon class={task.state === "running" ? "spin" : undefined} />
      {label}
    </span>
  );
}

export function CaveatTags({ caveats }: { caveats: Caveat[] }) {
  return caveats.map(({ code, message }) => (
    <span class="tag warn" title={message} key={code}>
      {spelled(code)}
    </span>
  ));
}

export function LineCounts({ additions, deletions }: Omit<Changes, "files">) {
  return (
    <span class="counts">
      <span class="tone good">+{grouped(additions)}</span> <span class="tone bad">−{grouped(deletions)}</span>
    </span>
  );
}

export function Size({ changes }: { changes: Changes }) {
  if (changes.files === 0) return <span>no changes</span>;
  return (
    <span>
      {count(changes.files, "file")} <LineCounts {...changes} />
    </span>
  );
}

export function Age({ at, suffix = "" }: { at: string; suffix?: string }) {
  return (
    <time dateTime={at} title={clockTime(at)}>
      {age(at, now.value)}
      {suffix}
    </time>
  );
}
