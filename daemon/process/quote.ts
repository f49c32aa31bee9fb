/** Quotes `word` for `sh`, unless it has no special character. */
export function quoteShellWord(word: string): string {
  return /^[\w@+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
