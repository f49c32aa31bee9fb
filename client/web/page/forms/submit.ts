import { useState } from "preact/hooks";
import { isSubmit } from "../state/keys.ts";

/** The handlers of a form that sends one command at a time, by its button or by Ctrl-Enter, and keeps a refusal. */
export function useSubmit(send: () => Promise<unknown>) {
  const [{ isBusy, error }, setState] = useState<{ isBusy?: boolean; error?: unknown }>({});
  const handlers = {
    onSubmit(event: Event) {
      event.preventDefault();
      if (isBusy) return;
      setState({ isBusy: true });
      send().then(
        () => setState({}),
        (error) => setState({ error }),
      );
    },
    onKeyDown(event: KeyboardEvent & { currentTarget: HTMLFormElement }) {
      if (isSubmit(event)) event.currentTarget.requestSubmit();
    },
  };
  return { handlers, isBusy, error };
}
