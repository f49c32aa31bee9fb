import { Deadline } from "../../process/deadline.ts";
import { classify, type Failure, quoteOf, SPENT, unavailable } from "./failure.ts";

const PATIENCE_MS = 3 * 60_000;

/** Some agents try a failed request again for hours. This gives up for them, so that the task can free its slot. */
export class Retries {
  #deadline: Deadline | null = null;
  #error = "";
  readonly #notify: (text: string) => void;
  readonly #giveUp: (failure: Failure) => void;
  readonly #patienceMs: number;

  constructor(notify: (text: string) => void, giveUp: (failure: Failure) => void, patienceMs = PATIENCE_MS) {
    this.#notify = notify;
    this.#giveUp = giveUp;
    this.#patienceMs = patienceMs;
  }

  failed(error: string): void {
    this.#error = error;
    if (SPENT.test(error)) this.#expire();
    else if (!this.#deadline) {
      this.#notify(`A request to the model failed, and the agent is trying again: ${quoteOf(error)}.`);
      this.#deadline = new Deadline(this.#patienceMs, () => this.#expire());
    }
  }

  /** The model has answered, or the prompt is over. */
  clear(): void {
    this.#deadline?.cancel();
    this.#deadline = null;
  }

  #expire(): void {
    const failure = classify({ message: this.#error }, Date.now());
    this.#giveUp(failure.outage ? failure : unavailable(failure.detail));
  }
}
