import { readFile } from "node:fs/promises";
import { join } from "node:path";

export interface Content {
  type: string;
  body: Buffer | string;
}

const TYPES = { html: "text/html", js: "text/javascript", css: "text/css", svg: "image/svg+xml", woff2: "font/woff2" };

/** The addresses that the page has a view for. */
const VIEWS = /^\/(morning|discarded|tasks\/\d+(\/[a-z]+)?)?$/;

/** Finds the page's file for an address. All are read now, so that an upgrade cannot mix two versions. */
export async function pageFiles(): Promise<(path: string) => Content | undefined> {
  const read = async ([extension, type]: [string, string]) => {
    const body = await readFile(join(import.meta.dirname, `board.${extension}`));
    return [`/board.${extension}`, { type, body }] as const;
  };
  const files = new Map<string, Content>(await Promise.all(Object.entries(TYPES).map(read)));
  return (path) => files.get(VIEWS.test(path) ? "/board.html" : path);
}
