import type { Result } from "../../shared/methods.ts";

export type Item = Result<"daemon.gc">["items"][number];

/** Something that can go. `remove` looks again, and returns why it was kept after all, or null. */
export type Candidate = Item & { remove(): Promise<string | null> };
