const LF = 0x0a;

/**
 * Returns a function that takes a stream's chunks and calls `onLine` for each whole line.
 * It returns how many bytes of an unfinished line it holds.
 * Only LF ends a line: `readline` would also split on U+2028, which JSON allows in a string.
 * A line past `limit.bytes` is reported once, as soon as it is too long, and then skipped.
 */
export function lineSplitter(
  onLine: (line: string) => void,
  limit?: { bytes: number; onExceeded: () => void },
): (chunk: Buffer) => number {
  let pieces: Buffer[] = [];
  let bytes = 0;
  const tooLong = () => limit !== undefined && bytes > limit.bytes;

  function take(piece: Buffer) {
    if (tooLong()) return;
    bytes += piece.length;
    pieces.push(piece);
    if (!tooLong()) return;
    pieces = [];
    limit?.onExceeded();
  }

  return (chunk) => {
    let start = 0;
    for (let end = chunk.indexOf(LF); end !== -1; end = chunk.indexOf(LF, start)) {
      take(chunk.subarray(start, end));
      const line = Buffer.concat(pieces).toString();
      pieces = [];
      bytes = 0;
      start = end + 1;
      if (/\S/.test(line)) onLine(line);
    }
    if (start < chunk.length) take(chunk.subarray(start));
    return tooLong() ? 0 : bytes;
  };
}

export function frame(message: unknown): string {
  return `${JSON.stringify(message)}\n`;
}
