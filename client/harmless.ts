// Controls but tab and newline, the separators that some terminals break on, and the marks that reorder text.
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

const hex = (character: string) => character.charCodeAt(0).toString(16).padStart(4, "0");

/** Spells controls as `less` does. It looks at one character at a time, so a sequence may be split anywhere. */
export function harmless(text: string): string {
  return text.replace(CONTROLS, (control) =>
    control < "\x80" ? `^${String.fromCharCode(control.charCodeAt(0) ^ 0x40)}` : `<U+${hex(control).toUpperCase()}>`,
  );
}

/** JSON leaves some controls as they are. Escaping them changes nothing for a parser. */
export function harmlessJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(CONTROLS, (control) => `\\u${hex(control)}`);
}
