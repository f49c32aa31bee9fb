import { signal } from "@preact/signals";
import { Refusal } from "../../../../shared/errors.ts";
import type { MethodName, Params, Result } from "../../../../shared/methods.ts";
import type { Connection } from "../../../channel.ts";
import type { Session } from "../../session.ts";
import { outage } from "./dial.ts";

/** Set before anything is drawn. */
export const session: Session = { readOnly: true, folder: "", home: "" };

/** The connection that follows the queue. Commands share it, so a view that reads it is drawn again after a restart. */
export const connection = signal<Connection | null>(null);

export async function call<Name extends MethodName>(
  name: Name,
  params: Params<Name>,
  timeoutMs?: number,
): Promise<Result<Name>> {
  const daemon = connection.peek();
  if (daemon && !outage.peek()) return daemon.call(name, params, timeoutMs);
  throw new Refusal("no-daemon", "The daemon cannot be reached, so nothing was sent.", "Try again once it is back.");
}
