import { hash } from "node:crypto";

/** Returns a generator whose choices depend only on `seed`. Consecutive seeds give unrelated choices. */
export function createRandom(seed) {
  let callCount = 0;
  const next = () => hash("sha256", `${seed} ${callCount++}`, "buffer").readUInt32BE() / 2 ** 32;
  return { next, pick: (items) => items[Math.floor(next() * items.length)] };
}
