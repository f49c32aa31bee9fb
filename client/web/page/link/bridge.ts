import { Refusal } from "../../../../shared/errors.ts";
import type { Session } from "../../session.ts";
import { storageKey } from "../state/stored.ts";

/** The bridge does not know this browser's token, or its code. */
export class LockedOut extends Refusal {}

const TOKEN = storageKey("token");

/** Read at each use, since another tab may have logged in since. */
export const token = () => localStorage.getItem(TOKEN) ?? "";

async function ask<Answer>(method: string, path: string, { secret = token(), body = null as Blob | null } = {}) {
  const headers = { Authorization: `Bearer ${secret}` };
  const response = await fetch(path, { method, headers, body }).catch(() => {
    throw new Refusal("no-daemon", "xonectl web is not running.", "Start it again: xonectl web");
  });
  const answer = await response.json();
  if (response.ok) return answer as Answer;
  const { code, message, next } = answer.error;
  throw new (response.status === 401 ? LockedOut : Refusal)(code, message, next);
}

export const readSession = () => ask<Session>("POST", "/session");

/** Trades the code in the address, if there is one. A browser that is in already loses nothing by a used code. */
export async function logIn(): Promise<Session> {
  const secret = location.hash.match(/^#code=([\w-]+)/)?.[1];
  if (!secret) return readSession();
  history.replaceState(null, "", location.pathname);
  try {
    localStorage.setItem(TOKEN, (await ask<{ token: string }>("POST", "/login", { secret })).token);
  } catch (error) {
    return readSession().catch(() => Promise.reject(error));
  }
  return readSession();
}

/** Runs `use` with paths at which the daemon can read the files, and then removes them. */
export async function withUploads<Value>(files: File[], use: (paths: string[]) => Promise<Value>): Promise<Value> {
  const paths: string[] = [];
  try {
    for (const body of files) {
      // Otherwise a dropped folder would look like a bridge that is down.
      await body
        .slice(0, 1)
        .arrayBuffer()
        .catch(() => Promise.reject(unreadable(body)));
      paths.push((await ask<{ path: string }>("POST", `/files?name=${encodeURIComponent(body.name)}`, { body })).path);
    }
    return await use(paths);
  } finally {
    for (const path of paths) ask("DELETE", `/files?path=${encodeURIComponent(path)}`).catch(() => {});
  }
}

const unreadable = ({ name }: File) =>
  new Refusal("invalid", `${name} is a folder, or has changed since you attached it.`, "Remove it, and attach a file.");
