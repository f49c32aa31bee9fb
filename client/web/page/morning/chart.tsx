import type { Period, Span } from "../../../../shared/report.ts";
import { extentOf, lanePhrases, lengthOf, spanPhrase } from "../../../report.ts";
import { count } from "../../../words.ts";
import { TaskName } from "../ui/standing.tsx";
import { axisOf } from "./axis.ts";

const KINDS = { running: "Ran", queued: "Waited its turn", held: "Was held", parked: "Needed you" };

const kindOf = ({ state, code }: Span) =>
  state === "queued" && code && code !== "slots" && code !== "after" ? "held" : state;

const percent = (part: number) => `${100 * part}%`;

/** Which task ran when, and where it waited. */
export function Chart({ period }: { period: Period }) {
  const { lanes: all, total } = period.chart;
  const lanes = all.filter(({ spans }) => spans.length > 0);
  if (lanes.length === 0) return null;
  const { place, ticks } = axisOf(extentOf(period));
  return (
    <figure class="chart">
      <div class="plot">
        <div class="ticks" aria-hidden="true">
          {ticks.map(({ at, label }) => (
            <span key={at} style={{ left: percent(place(at)) }}>
              {label}
            </span>
          ))}
        </div>
        <ul>
          {lanes.map((lane) => (
            <li key={lane.id}>
              <span class="lane-name">
                <TaskName {...lane} />
              </span>
              <span class="lane" role="img" aria-label={lanePhrases(lane).join(", ") || KINDS.parked}>
                {lane.spans.map((span) => (
                  <span
                    key={span.from}
                    class={`span is-${kindOf(span)}`}
                    title={`Task ${lane.id} ${spanPhrase(span, lengthOf(span))}`}
                    style={{ left: percent(place(span.from)), width: percent(place(span.to) - place(span.from)) }}
                  />
                ))}
              </span>
            </li>
          ))}
        </ul>
      </div>
      <figcaption>
        {Object.entries(KINDS).map(([kind, label]) => (
          <span key={kind}>
            <span class={`span is-${kind}`} /> {label}
          </span>
        ))}
        {total > all.length && <span>{count(total - all.length, "more task")} not shown</span>}
      </figcaption>
    </figure>
  );
}
