import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../support/scratch.ts";

// A change maps each path to its new text, to a function of its old text, or to null, which removes it.

export const swap = (old, next) => (text) => {
  assert.ok(text.includes(old), `There is no ${old} in:\n${text}`);
  return text.replace(old, () => next);
};
export const prepend = (start) => (text) => `${start}\n${text}`;
export const append = (end) => (text) => `${text}${end}\n`;

/** Sets fields of a JSON file. Those that are objects are merged. */
export const merge = (fields) => (text) => {
  const old = JSON.parse(text);
  const merged = Object.entries(fields).map(([name, value]) => [
    name,
    typeof value === "object" ? { ...old[name], ...value } : value,
  ]);
  return JSON.stringify({ ...old, ...Object.fromEntries(merged) }, null, 2);
};

/** Shell code that makes these changes, one after another, in any folder like `folder`. Its files go in `inputs`. */
export function applying(changes, folder, inputs) {
  const texts = new Map();
  const read = (path) => (existsSync(join(folder, path)) ? readFileSync(join(folder, path), "utf8") : "");
  for (const [path, edit] of changes.flatMap(Object.entries)) {
    texts.set(path, typeof edit === "function" ? edit(texts.get(path) ?? read(path)) : edit);
  }
  const overlay = mkdtempSync(join(inputs, "change"));
  writeFiles(overlay, Object.fromEntries([...texts].filter(([, text]) => text !== null)));
  const removals = [...texts].flatMap(([path, text]) => (text === null ? `rm '${path}'` : []));
  return [...removals, `cp -R '${overlay}/.' .`].join("; ");
}
