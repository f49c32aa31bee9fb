import { Refusal } from "../../../shared/errors.ts";
import { frame } from "../../../shared/framing.ts";
import type { Progress } from "../../../shared/methods/preflight.ts";
import { Duration } from "../../config/duration.ts";
import { runPreflight } from "../../preflight/preflight.ts";
import { Standstill } from "../../preflight/standstill.ts";
import { acceptText } from "../../queue/choices.ts";
import type { Handler } from "../handler.ts";

let isUnderWay = false;

const preflight: Handler<"queue.preflight"> = async (
  { trial = true, ask = false, wait = "2m" },
  daemon,
  { socket },
) => {
  const waitMs = wait.trim() === "0" ? 0 : Duration.safeParse(wait).data;
  if (waitMs === undefined)
    throw new Refusal("invalid", `"${wait}" is not a duration.`, 'Write one such as "10m", or "0".');
  // Two would run one project's checks at once.
  if (isUnderWay) throw new Refusal("illegal-state", "A preflight is under way.", "Let it end, or press Ctrl-C there.");

  let progress: Progress = { done: 0, total: 0, doing: [] };
  const report = (next = progress) => {
    progress = next;
    // Each one tells all, so a caller that lags loses nothing by missing some.
    if (socket.writable && !socket.writableNeedDrain)
      socket.write(frame({ jsonrpc: "2.0", method: "preflight.event", params: progress }));
  };
  const gone = new AbortController();
  const abort = () => gone.abort(new Refusal("no-daemon", "Preflight was cut short.", "xonectl preflight"));
  // Only a write tells a caller that has gone from one that has closed its side and still reads.
  socket.once("end", report).once("close", abort);
  daemon.runner.closing.addEventListener("abort", abort);
  if (socket.destroyed || daemon.runner.closing.aborted) abort();

  isUnderWay = true;
  const standstill = new Standstill(daemon.queue);
  try {
    const result = await runPreflight(daemon, { trial, ask, waitMs, report, signal: gone.signal });
    if (result.proposals.length > 0) standstill.lingerFor(socket);
    return result;
  } finally {
    isUnderWay = false;
    standstill.endUnlessLingering();
    socket.off("end", report).off("close", abort);
    daemon.runner.closing.removeEventListener("abort", abort);
  }
};

const refine: Handler<"task.refine"> = ({ id, criteria = [], ...given }, { store, queue }, { socket }) => {
  Standstill.renew(socket);
  const task = queue.get(id);
  if (task.state === "running" || task.head !== null) {
    throw new Refusal(
      "illegal-state",
      `Task ${id} has begun, so its brief cannot change.`,
      `xonectl feedback ${id} "…"`,
    );
  }
  queue.get(id, "edit");
  acceptText("brief", [given.brief, ...criteria].join("\n"));
  const fields = { brief: given.brief.trim(), criteria: criteria.map((each) => each.trim()) };
  store.write(() => store.tasks.update(id, { ...fields, originalBrief: task.originalBrief ?? task.brief }));
  return queue.describe(queue.get(id));
};

export const preflightHandlers = { "queue.preflight": preflight, "task.refine": refine };
