import { stderr } from "./screen.ts";
import { cyan, type Text } from "./text.ts";
import { truncate } from "./width.ts";

const SPINNER = "|/-\\";
const FRAME_MS = 150;
const ERASE = "\r\x1b[K";

/** A line that is redrawn in place, on a terminal and nowhere else. Clear it before printing anything. */
export function statusLine(describe: () => Text): { clear(): void; stop(): void } {
  let frames = 0;
  let drawn = false;
  const draw = () => {
    const text = [cyan(SPINNER.charAt(frames++ % SPINNER.length)), " ", describe()];
    // A line that wraps cannot be erased.
    stderr.writeRaw(ERASE + stderr.paint(truncate(text, stderr.width - 1)));
    drawn = true;
  };
  const timer = stderr.isCapable ? setInterval(draw, FRAME_MS) : undefined;
  const clear = () => {
    if (drawn) stderr.writeRaw(ERASE);
    drawn = false;
  };
  return {
    clear,
    stop() {
      clearInterval(timer);
      clear();
    },
  };
}
