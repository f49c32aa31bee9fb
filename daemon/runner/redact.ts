const BLANK = "[secret]";

export function redact(text: string, secrets: string[]): string {
  return secrets
    .toSorted((a, b) => b.length - a.length)
    .reduce((clean, secret) => clean.replaceAll(secret, BLANK), text);
}

/** `value` with every string in it redacted. */
export function redactAll<T>(value: T, secrets: string[]): T {
  if (secrets.length === 0) return value;
  return JSON.parse(JSON.stringify(value, (_, part) => (typeof part === "string" ? redact(part, secrets) : part)));
}

/** Splits a stream's text into what is safe to show and an end that the next piece may turn into a secret. */
export function splitStream(text: string, secrets: string[]): { shown: string; held: string } {
  const clean = redact(text, secrets);
  const longest = secrets.reduce((most, { length }) => Math.max(most, length), 0);
  let cut = Math.max(0, clean.length - longest);
  while (cut < clean.length && !secrets.some((secret) => secret.startsWith(clean.slice(cut)))) cut++;
  return { shown: clean.slice(0, cut), held: clean.slice(cut) };
}
