import type { ChildProcess } from "node:child_process";
import { Readable } from "node:stream";
import { signalGroup } from "../leftovers.ts";
import { Tail } from "../tail.ts";
import { INFO_FD } from "./bubblewrap.ts";
import { REPORT_FD, SandboxError } from "./launch.ts";
import { MOUNTS } from "./survey.ts";

/** What the daemon learns of a confined program, which is not itself the process that the daemon started. */
export class Inside {
  static readonly pipes = (MOUNTS ? INFO_FD : REPORT_FD) + 1;

  readonly #report: Tail;
  readonly #info: Tail;
  readonly #complaint: Tail;
  readonly #pid: number;
  #onStart = () => {};

  constructor(child: ChildProcess, pid: number) {
    this.#pid = pid;
    this.#report = tailOf(child.stdio[REPORT_FD]);
    child.stdio[REPORT_FD]?.on("data", () => this.started && this.#onStart());
    this.#info = tailOf(child.stdio[INFO_FD]);
    this.#complaint = tailOf(child.stderr);
  }

  get started(): boolean {
    return this.#report.text.trim() === "ready";
  }

  onceStarted(act: () => void): void {
    this.#onStart = act;
  }

  signal(signal: NodeJS.Signals): void {
    const first = Number(/"child-pid": *(\d+)/.exec(this.#info.text)?.[1]);
    // A sandbox that is still being built has nothing to save, and would miss a SIGTERM.
    if (first) signalGroup(first, this.started ? signal : "SIGKILL");
    if (!first || !this.started) signalGroup(this.#pid, this.started ? signal : "SIGKILL");
  }

  /** Why the program did not start. It has the `code` that `spawn` would give, if the fault is the program's. */
  failure(program: string): Error {
    const code = this.#report.text.trim();
    if (code) return Object.assign(new Error(`spawn ${program} ${code}`), { code });
    return new SandboxError(this.#complaint.text.trim() || "it gave no reason");
  }
}

function tailOf(stream: unknown): Tail {
  const tail = new Tail(1000);
  if (stream instanceof Readable) stream.on("data", (text) => tail.add(String(text))).on("error", () => {});
  return tail;
}
