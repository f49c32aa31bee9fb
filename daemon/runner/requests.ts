import type { FileChange } from "../../shared/evidence.ts";
import type { Attachment, Purpose } from "../../shared/task.ts";
import type { Request } from "../agents/agent.ts";
import { type Briefed, wholeBrief } from "../gate/brief.ts";
import { listFiles } from "../git/diff.ts";
import type { Message } from "../store/messages.ts";
import type { TaskRecord } from "../store/tasks.ts";

const LISTED_FILES = 100;
const QUOTED_LENGTH = 3000;

/** No line here starts with the question's marker, so a program that echoes its prompt asks nothing. */
export function instructionsFor({ checks, protect }: { checks: string[]; protect: string[] }): string {
  const list = (items: string[]) => items.map((item) => `\`${item}\``).join(", ");
  const verified = checks.length > 0 ? `runs ${list(checks)} in a clean checkout` : "examines the diff";
  return `You are working unattended on one task, in your own copy of a git repository. Nobody is watching.

- xone makes the commits. Leave your changes in the files; do not commit or push.
- When you finish, xone ${verified}. Ignored files are not part of your work and will not be there.
- Do not weaken, skip or delete tests to make them pass. Do not change ${list(protect)}.
- If the task cannot be done as written, or needs a decision that is the person's to make, stop and ask: end your \
message with a line that starts with "QUESTION:". An honest question is a good result; a guess or a pretence is not.
- Otherwise end with a short account of what you changed and how you know that it works.`;
}

const undelivered = (messages: Message[]) => messages.filter(({ status }) => status !== "delivered");

/** What the next turn is for; null if the agent has nothing to do. */
export function purposeOfNextTurn({ turns }: Pick<TaskRecord, "turns">, messages: Message[]): Purpose | null {
  const has = (kind: Message["kind"]) =>
    messages.some((message) => message.kind === kind && message.status === "pending");
  if (turns.length === 0) return "brief";
  if (has("feedback")) return "feedback";
  if (has("conflicts")) return "merge";
  if (has("findings")) return "repair";
  return has("nudge") || turns.at(-1)?.outcome === "cut" ? "continue" : null;
}

type Subject = Briefed & Pick<TaskRecord, "turns" | "attachments">;

/** For a thread that survives: only what it has not been told. */
export function nextRequest(task: Subject, messages: Message[]): Request {
  const news = undelivered(messages);
  const parts = news.map(({ text, status }) => (status === "sent" ? `${REPEAT}\n${text}` : text));
  if (news.every(({ kind }) => kind === "notice")) parts.push(goOn(task));
  const names = news.flatMap(({ attached }) => attached);
  return compose(
    parts,
    task,
    news,
    task.attachments.filter(({ name }) => names.includes(name)),
  );
}

/** For an agent with no thread: the brief, and all that has happened since. */
export function firstRequest(task: Subject, messages: Message[], files: FileChange[]): Request {
  const news = undelivered(messages);
  const last = task.turns.at(-1);
  const section = (message: Message) => `## ${headingOf(message)}\n\n${message.text}`;
  if (!last) return compose([wholeBrief(task), ...news.map(section)], task, news, task.attachments);

  const parts = [
    "Work on this task has already begun, but you remember nothing of it. Here is all that is known.",
    `## The task\n\n${wholeBrief(task)}`,
    `## What the branch holds\n\n${describeFiles(files)}`,
    last.message && `## The last message of the turn before\n\n${quote(last.message.slice(-QUOTED_LENGTH))}`,
    ...messages.map(section),
    last.outcome === "cut" && goOn(task),
  ];
  return compose(parts, task, news, task.attachments);
}

const REPEAT = "(This is a possible repeat: it was sent before, and may already have been acted on.)";

function headingOf({ kind, status }: Message): string {
  if (status === "delivered") return "Earlier feedback from the person, given in a turn before";
  const heading = kind === "feedback" ? "Feedback from the person" : "From xone";
  return status === "sent" ? `${heading}\n\n${REPEAT}` : heading;
}

function goOn({ turns }: Subject): string {
  const detail = turns.at(-1)?.detail;
  return `${detail ? `The last turn was cut short: ${detail}. Its files were kept. ` : ""}Continue from where it stopped.`;
}

function describeFiles(files: FileChange[]): string {
  if (files.length === 0) return "No file differs from the commit that the task started from.";
  return `These changes are already in the workspace:\n${listFiles(files, LISTED_FILES)}`;
}

const quote = (text: string) => text.replace(/^/gm, "> ");

export function listAttachments(attachments: Attachment[]): string {
  const lines = attachments.map(({ path }) => `- ${path}`);
  return lines.length > 0 ? `Attachments from the person, read-only:\n${lines.join("\n")}` : "";
}

function compose(parts: (string | false)[], task: Subject, carried: Message[], attachments: Attachment[]): Request {
  const text = [...parts, listAttachments(task.attachments)].filter(Boolean).join("\n\n");
  return { text, attachments, carries: carried.map(({ id }) => id) };
}
