import { LoaderCircle } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Params, Result } from "../../../../shared/methods.ts";
import { openLink } from "../link/dial.ts";
import { Sentence } from "../text/sentence.tsx";
import { closeDialog, dialog } from "../ui/dialog.tsx";
import { toastFailure } from "../ui/toasts.tsx";
import { Footer } from "./footer.tsx";
import { useSubmit } from "./submit.ts";

/** Landing may run the checks several times, each with a deadline of the daemon's. */
const PATIENCE_MS = 24 * 3_600_000;

/** On a connection of its own, so that the progress is of this call alone. */
export async function callWithProgress<Name extends "task.land" | "task.undo">(
  name: Name,
  params: Params<Name>,
  tell: (text: string) => void,
): Promise<Result<Name>> {
  const { connection } = await openLink();
  const listen = async () => {
    for await (const [{ text }] of connection.notifications("land.event")) tell(text);
  };
  listen();
  return connection.call(name, params, PATIENCE_MS).finally(connection.close);
}

/** The form of a dialog that moves a branch of the person's. Closing it leaves the work going on. */
export function useLanding(work: (tell: (text: string) => void, close: () => void) => Promise<void>) {
  const [progress, tell] = useState("Starting");
  const { handlers, ...sending } = useSubmit(async () => {
    const own = dialog.peek();
    await work(tell, () => dialog.peek() === own && closeDialog()).catch((error) => {
      if (dialog.peek() === own) throw error;
      toastFailure(error);
    });
  });
  const footer = (label: string) => (
    <Footer label={label} autofocus {...sending}>
      <p class="finding muted" role="status">
        {sending.isBusy && (
          <>
            <LoaderCircle class="spin" /> <Sentence text={progress} />
          </>
        )}
      </p>
    </Footer>
  );
  return { handlers, footer };
}
