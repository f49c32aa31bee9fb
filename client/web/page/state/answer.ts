import { useEffect, useState } from "preact/hooks";
import { connection } from "../link/daemon.ts";
import { outage } from "../link/dial.ts";

interface Answer<Value> {
  value?: Value;
  error?: unknown;
}

/** What `ask` resolves with, asked again when `inputs` change or the daemon returns. The last answer stays meanwhile. */
export function useAnswer<Value>(ask: () => Promise<Value>, inputs: unknown[]): Answer<Value> {
  const [answer, setAnswer] = useState<Answer<Value>>({});
  useEffect(() => {
    let isCurrent = true;
    ask().then(
      (value) => isCurrent && setAnswer({ value }),
      (error) => isCurrent && setAnswer((last) => (outage.peek() && last.value ? last : { error })),
    );
    return () => {
      isCurrent = false;
    };
  }, [connection.value, ...inputs]);
  return answer;
}
