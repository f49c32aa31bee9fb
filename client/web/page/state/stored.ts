import { type Signal, signal } from "@preact/signals";

/** Another program may have been served on this port, and have left a `theme` or a `token` of its own. */
export const storageKey = (name: string) => `xone ${name}`;

const made = new Map<string, Signal>();

/** A value that outlives the view, a lost connection and a reload. One name always gives the same signal. */
export function stored<Value>(name: string, empty: Value): Signal<Value> {
  const key = storageKey(name);
  const found = made.get(key);
  if (found) return found;
  const value = signal<Value>(JSON.parse(localStorage.getItem(key) ?? "null") ?? empty);
  made.set(key, value);
  value.subscribe((next) => {
    const text = JSON.stringify(next);
    localStorage.removeItem(key);
    try {
      if (text !== JSON.stringify(empty)) localStorage.setItem(key, text);
    } catch {
      // Too long for the browser's store. It lasts until a reload.
    }
  });
  return value;
}

/** The same for what cannot be written down, such as files. It lasts until a reload. */
export function kept<Value>(key: string, empty: Value): Signal<Value> {
  if (!made.has(key)) made.set(key, signal(empty));
  return made.get(key) as Signal<Value>;
}
