import type { Progress } from "../../shared/methods/preflight.ts";

export interface Step<Value> {
  label: string;
  /** `say` replaces the label, for a step that has parts. */
  run(say: (doing: string) => void): Promise<Value>;
}

/** Runs steps and reports how far they have come. */
export class Steps {
  readonly #doing = new Map<unknown, string>();
  #done = 0;
  #total = 0;
  readonly #report: (progress: Progress) => void;

  constructor(report: (progress: Progress) => void) {
    this.#report = report;
  }

  /** Gives the values in the order of `steps`. Even when one rejects, it first lets those that are under way end. */
  async run<Value>(steps: Step<Value>[], atOnce: number): Promise<Value[]> {
    this.#total += steps.length;
    const values: Value[] = [];
    const remaining = steps.entries();
    const lane = async () => {
      for (const [index, step] of remaining) values[index] = await this.#runOne(step);
    };
    const ends = await Promise.allSettled(steps.slice(0, atOnce).map(lane));
    for (const end of ends) if (end.status === "rejected") throw end.reason;
    return values;
  }

  async #runOne<Value>(step: Step<Value>): Promise<Value> {
    const say = (doing: string) => {
      this.#doing.set(step, doing);
      this.#tell();
    };
    say(step.label);
    try {
      return await step.run(say);
    } finally {
      this.#doing.delete(step);
      this.#done++;
      this.#tell();
    }
  }

  #tell(): void {
    this.#report({ done: this.#done, total: this.#total, doing: [...this.#doing.values()] });
  }
}
