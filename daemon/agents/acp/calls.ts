import { relative } from "node:path";
import type { AgentEvent } from "../../../shared/events.ts";
import { KB } from "../../../shared/limits.ts";
import { contains } from "../../process/sandbox/policy.ts";
import type { Site } from "../../process/site.ts";
import { Tail } from "../../process/tail.ts";
import { previewOf } from "../model/tools/preview.ts";
import { onlyReads, pathsOf, writesFiles } from "./permission.ts";
import type { Call } from "./wire.ts";

const TITLE_LENGTH = 2 * KB;
const RESULT_LENGTH = 50 * KB;

interface Open {
  call: Call;
  shown: boolean;
  /** What a command has printed, from an agent that sends it in pieces. */
  output: Tail;
}

/** Folds the many updates of each tool call into one `tool-call` and one `tool-result`. */
export class Calls {
  readonly #open = new Map<string, Open>();
  readonly #ended = new Set<string>();
  readonly #site: Site;
  readonly #emit: (event: AgentEvent) => void;
  /** A call that may have changed files has ended. */
  readonly #onChange: () => void;

  constructor(site: Site, emit: (event: AgentEvent) => void, onChange: () => void) {
    this.#site = site;
    this.#emit = emit;
    this.#onChange = onChange;
  }

  /** Returns all that is known of the call. `opening` is set if the agent says that it is a new one. */
  update(news: Call, opening = false): Call {
    const id = news.toolCallId;
    if (opening) this.#ended.delete(id);
    if (this.#ended.has(id)) return news;
    const open = this.#open.getOrInsert(id, { call: news, shown: false, output: new Tail(RESULT_LENGTH) });
    open.call = {
      ...open.call,
      ...Object.fromEntries(Object.entries(news).filter(([, value]) => value !== undefined)),
    };
    open.output.add(news._meta?.terminal_output_delta.data ?? "");

    const { status } = open.call;
    if (status === "completed" || status === "failed") this.#end(open, status === "completed", resultOf(open));
    else if (hasArguments(open.call)) this.#show(open);
    return open.call;
  }

  /** Gives every call that is still open its result. */
  abandon(): void {
    for (const open of this.#open.values()) this.#end(open, false, "The agent reported no result.");
  }

  #show(open: Open): void {
    if (!open.shown) this.#emit(describe(open.call, this.#site));
    open.shown = true;
  }

  #end(open: Open, ok: boolean, text: string): void {
    const callId = open.call.toolCallId;
    this.#show(open);
    this.#emit({ type: "tool-result", callId, ok, text });
    this.#open.delete(callId);
    this.#ended.add(callId);
    if (!onlyReads(open.call)) this.#onChange();
  }
}

/** Some agents announce a call while the model is still writing its arguments. */
function hasArguments({ status = "pending", rawInput }: Call): boolean {
  return status !== "pending" || !rawInput || Object.keys(rawInput).some((name) => name !== "cwd");
}

function describe(call: Call, { root, cwd }: Site): AgentEvent {
  const paths = writesFiles(call) || call.kind === "read" ? pathsOf(call, cwd) : [];
  const names = paths.map((path) => (contains(root, path) ? relative(root, path) : path));
  const written = writesFiles(call) ? paths.find((path) => contains(root, path)) : undefined;
  const diff = call.content?.find((part) => part.type === "diff");
  return {
    type: "tool-call",
    callId: call.toolCallId,
    tool: (call.kind === "other" ? undefined : call.kind) ?? call.name ?? "tool",
    title: (names.join(", ") || (call.title ?? "")).slice(0, TITLE_LENGTH),
    ...(written && { writes: relative(root, written) }),
    ...(diff && { preview: previewOf(diff.oldText ?? "", diff.newText) }),
  };
}

function resultOf({ call: { content = [], rawOutput }, output }: Open): string {
  const shown = content.flatMap((part) => (part.type === "content" ? part.content.text : [])).join("\n");
  return (output.text || rawOutput || shown).slice(-RESULT_LENGTH);
}
