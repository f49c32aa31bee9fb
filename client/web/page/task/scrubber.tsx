import { Flag, GitCommitHorizontal, GitMerge, Scissors, Undo2, User } from "lucide-preact";
import type { Point } from "../../../../shared/task.ts";

const KINDS = {
  base: "Base",
  checkpoint: "Checkpoint",
  turn: "Turn",
  rewind: "Rewind",
  merge: "Merge",
  person: "Your commit",
};
const ICONS = {
  base: <Flag />,
  checkpoint: null,
  turn: <GitCommitHorizontal />,
  rewind: <Undo2 />,
  merge: <GitMerge />,
  person: <User />,
};

export const labelOf = ({ kind, name }: Point) => (kind === "base" ? KINDS.base : `${KINDS[kind]} ${name}`);

/** Past this many points, only the chosen one has room for its name. */
const NAMED = 24;

export function Scrubber({ points, index, pick }: { points: Point[]; index: number; pick(at: number): void }) {
  const chosen = points[index];
  return (
    <div class="scrubber" style={{ "--points": points.length }}>
      <ol aria-hidden="true">
        {points.map((point, at) => (
          <li
            key={point.name}
            class={`is-${point.outcome === "cut" ? "cut" : point.kind}`}
            data-past={at <= index}
            data-chosen={at === index}
          >
            <span class="dot">{point.outcome === "cut" ? <Scissors /> : ICONS[point.kind]}</span>
            <span class="name">
              {(at === index || points.length <= NAMED) && (point.kind === "base" ? "base" : point.name)}
            </span>
          </li>
        ))}
      </ol>
      <input
        type="range"
        aria-label="Point on the timeline"
        aria-valuetext={chosen && `${labelOf(chosen)}${chosen.outcome === "cut" ? ", cut" : ""}`}
        max={points.length - 1}
        value={index}
        onInput={(event) => pick(event.currentTarget.valueAsNumber)}
      />
    </div>
  );
}
