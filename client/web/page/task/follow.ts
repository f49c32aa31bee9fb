import { useEffect, useState } from "preact/hooks";
import { KB, MB } from "../../../../shared/limits.ts";
import { followTask } from "../../../follow.ts";
import { call } from "../link/daemon.ts";
import { openLink } from "../link/dial.ts";
import { batched } from "../state/pace.ts";
import { type Row, Rows } from "./rows.ts";

/** How far back a transcript is read: at first, and when the person asks for more. */
const REACH = { recent: { tail: 2000, tailBytes: 512 * KB }, far: { tailBytes: 64 * MB } };

/** An agent can print more than a tab can hold. Past this, the transcript is read again from its recent end. */
const MOST_KEPT = 128 * MB;

export type Reach = keyof typeof REACH;

interface Transcript {
  rows: Row[];
  /** How many earlier events were not read. */
  skipped: number;
  reach: Reach;
}

/** A task's transcript, live. The one before stays until all that is stored has come, so nothing flickers past. */
export function useTranscript(id: number) {
  const [wish, setWish] = useState<{ reach: Reach }>({ reach: "recent" });
  const [state, setState] = useState<{ transcript?: Transcript; error?: unknown }>({});

  useEffect(() => {
    const leaving = new AbortController();
    const rows = new Rows();
    let skipped = 0;
    const show = batched(
      () => leaving.signal.aborted || setState({ transcript: { ...wish, rows: rows.all.slice(), skipped } }),
    );

    async function follow() {
      const stored = await call("task.log", { id, tail: 1 }).then(
        ({ events }) => events[0]?.seq ?? 0,
        () => 0,
      );
      const link = await openLink(leaving.signal);
      const onOpen = (_: unknown, count: number) => (skipped = count);
      for await (const event of followTask(link, { id, ...REACH[wish.reach] }, onOpen, () => false)) {
        rows.add(event);
        if (event.seq >= stored) show();
        if (rows.size > MOST_KEPT) return setWish({ reach: "recent" });
      }
    }
    follow().catch((error) => leaving.signal.aborted || setState({ error }));
    return () => leaving.abort();
  }, [id, wish]);

  return { ...state, isReaching: wish.reach !== state.transcript?.reach, reachFar: () => setWish({ reach: "far" }) };
}
