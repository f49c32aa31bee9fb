import { createHash, randomBytes, timingSafeEqual } from "node:crypto";

const newSecret = () => randomBytes(32).toString("base64url");

const digest = (text: string) => createHash("sha256").update(text).digest();

const matches = (given: string, secret: string | null) =>
  secret !== null && timingSafeEqual(digest(given), digest(secret));

/** Who may come in. A code may be seen in a process list or a browser's history, so it works once. */
export class Admission {
  #code: string | null = null;
  readonly #token = newSecret();

  /** A new code, which voids any that is still unused. */
  invite(): string {
    this.#code = newSecret();
    return this.#code;
  }

  /** The token, or null if the code is wrong or used. */
  trade(code: string): string | null {
    if (!matches(code, this.#code)) return null;
    this.#code = null;
    return this.#token;
  }

  admits(token: string): boolean {
    return matches(token, this.#token);
  }
}
