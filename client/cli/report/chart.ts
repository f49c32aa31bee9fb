import type { Lane, Span } from "../../../shared/report.ts";
import type { Extent } from "../../report.ts";

export const GLYPHS: Record<Span["state"], string> = { running: "#", queued: ".", parked: "-" };

export const LEGEND = `${GLYPHS.running} running  ${GLYPHS.queued} waiting  ${GLYPHS.parked} parked`;

/** A lane in `cells` characters. A run shows however short it was. */
export function barOf({ spans }: Lane, extent: Extent, cells: number): string {
  const start = Date.parse(extent.from);
  const cellAt = (time: string) => ((Date.parse(time) - start) * cells) / Math.max(Date.parse(extent.to) - start, 1);
  const bar = Array<string>(cells).fill(" ");
  for (const { state, from, to } of spans.toSorted(
    (a, b) => Number(a.state === "running") - Number(b.state === "running"),
  )) {
    bar.fill(GLYPHS[state], Math.max(Math.floor(cellAt(from)), 0), Math.max(Math.ceil(cellAt(to)), 0));
  }
  return bar.join("");
}
