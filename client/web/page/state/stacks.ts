import { useEffect, useState } from "preact/hooks";
import type { Stack } from "../../../../shared/landing.ts";
import { acrossRestarts } from "../../../reconnect.ts";
import { openLink } from "../link/dial.ts";
import { toastFailure } from "../ui/toasts.tsx";

/** Which done tasks land together, live for as long as the view is shown. */
export function useStacks(): Stack[] {
  const [stacks, setStacks] = useState<Stack[]>([]);
  useEffect(() => {
    const leaving = new AbortController();
    async function follow() {
      const changes = acrossRestarts(await openLink(leaving.signal), async function* (daemon) {
        const events = daemon.notifications("stack.event");
        yield await daemon.call("stack.watch", {});
        for await (const [event] of events) yield event.stacks;
      });
      for await (const next of changes) setStacks(next);
    }
    follow().catch((error) => leaving.signal.aborted || toastFailure(error));
    return () => leaving.abort();
  }, []);
  return stacks;
}
