import { basename } from "node:path";
import type { Parts } from "../runner/parts.ts";
import type { News } from "./news.ts";

/** What a command gets on stdin. The desktop shows `title` and `message`. */
export interface Notice {
  type: News["type"];
  /** The code of the reason, the wait or the hold. */
  code: string | null;
  title: string;
  message: string;
  next: string;
  tasks: { id: number; title: string; project: string }[];
  at: string;
}

export function noticeOf(news: News, { store, queue }: Pick<Parts, "store" | "queue">): Notice {
  const common = { type: news.type, code: null, tasks: [], at: new Date().toISOString() };
  if (news.type === "hold") {
    const { code, message, tasks } = news.hold;
    const title = tasks === 1 ? "A task is held" : `${tasks} tasks are held`;
    return { ...common, code, title, message, next: "xonectl status" };
  }
  if (news.type === "idle") {
    const { parked, queued } = store.tasks.counts();
    const done = store.tasks.countUnlanded();
    const title = queued === 0 ? "The queue is empty" : "Nothing more can run without you";
    const message = `${done} done and not landed, ${parked} parked${queued > 0 ? `, ${queued} waiting` : ""}.`;
    return { ...common, title, message, next: "xonectl report" };
  }
  const [{ id, code, message, project }] = news.tasks;
  const { title, reason } = queue.get(id);
  const isAlone = news.tasks.length === 1;
  return {
    ...common,
    code,
    title: isAlone ? `Task ${id} in ${basename(project)} needs you: ${title}` : `${news.tasks.length} tasks need you`,
    message,
    next: reason?.next ?? `xonectl show ${id}`,
    tasks: news.tasks.map(({ id, project }) => ({ id, title: queue.get(id).title, project })),
  };
}
