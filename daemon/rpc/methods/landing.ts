import { Refusal } from "../../../shared/errors.ts";
import { frame } from "../../../shared/framing.ts";
import type { Stack } from "../../../shared/landing.ts";
import type { Params } from "../../../shared/methods.ts";
import type { Selection } from "../../landing/choose.ts";
import type { Caller, Daemon, Handler } from "../handler.ts";
import { projectIdOf } from "./list.ts";

/** A caller that does not read misses some of it. */
const progressTo =
  ({ socket }: Caller) =>
  (text: string) => {
    if (socket.writable && !socket.writableNeedDrain)
      socket.write(frame({ jsonrpc: "2.0", method: "land.event", params: { text } }));
  };

const getStacks: Handler<"stack.get"> = async ({ project, wait }, daemon) =>
  daemon.landing.stacks(await projectIdOf(project, daemon.store), wait);

const watchStacks: Handler<"stack.watch"> = async (_, { landing, watchers }, caller) => {
  const stacks = await landing.stacks();
  watchers.followLatest(caller, "stack.event", (send) => {
    const listener = (stacks: Stack[]) => send({ stacks });
    landing.keeper.on("change", listener);
    return () => landing.keeper.off("change", listener);
  });
  return stacks;
};

async function requireSandbox(queue: Daemon["queue"]): Promise<void> {
  const fault = await queue.checkSandbox();
  if (fault) throw new Refusal("no-sandbox", fault.message, fault.next);
}

async function resolveSelection(params: Params<"task.landable">, { store }: Daemon): Promise<Selection> {
  const { ids, all = false, project, target, only } = params;
  if (all === (ids !== undefined) || (ids && (project ?? target ?? only) !== undefined)) {
    throw new Refusal(
      "invalid",
      "Give either ids, or all with or without project, target and only.",
      "xonectl land --all",
    );
  }
  return { ids, target, only, projectId: await projectIdOf(project, store) };
}

const listLandable: Handler<"task.landable"> = async (params, daemon) =>
  daemon.queue.describeAll(await daemon.landing.select(await resolveSelection(params, daemon)));

const land: Handler<"task.land"> = async (params, daemon, caller) => {
  const selection = await resolveSelection(params, daemon);
  await requireSandbox(daemon.queue);
  return daemon.landing.land(selection, params, progressTo(caller));
};

const undo: Handler<"task.undo"> = async (params, { landing, queue }, caller) => {
  if (!params.noCheck) await requireSandbox(queue);
  const revert = await landing.undo(params, progressTo(caller));
  return { ...queue.describe(queue.get(params.id)), revert };
};

export const landingHandlers = {
  "stack.get": getStacks,
  "stack.watch": watchStacks,
  "task.landable": listLandable,
  "task.land": land,
  "task.undo": undo,
};
