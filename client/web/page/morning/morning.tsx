import { signal } from "@preact/signals";
import { CheckCheck, MoonStar } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { Period } from "../../../../shared/report.ts";
import { headline, periodHeading, periodSentences } from "../../../report.ts";
import { call, session } from "../link/daemon.ts";
import { useAnswer } from "../state/answer.ts";
import { batched } from "../state/pace.ts";
import { tasks } from "../state/queue.ts";
import { Button } from "../ui/button.tsx";
import { Pending } from "../ui/notice.tsx";
import { Pane } from "../ui/pane.tsx";
import { Part } from "../ui/part.tsx";
import { CaveatTags, TaskName } from "../ui/standing.tsx";
import { Chart } from "./chart.tsx";
import { Needs } from "./needs.tsx";
import { Ready } from "./ready.tsx";

const PERIODS = { "": "Since the last report", "12h": "Last 12 hours", "1d": "Last 24 hours", "7d": "Last 7 days" };

const since = signal("");

export function Morning() {
  const [edition, setEdition] = useState({});
  const { value: report, error } = useAnswer(
    () => call("report.get", { since: since.value || undefined }),
    [since.value, edition],
  );
  useEffect(() => tasks.subscribe(batched(() => setEdition({}), 300)), []);
  if (!report) return <Pending error={error} />;

  const { period, ready } = report;
  const [needs, going] = headline(report).split(/(?<=\.) /);
  const mark = () => call("report.mark", { until: period.until }).then(() => setEdition({}));
  return (
    <Pane label="Morning">
      <div class="morning">
        <header>
          <h1>
            {needs} <span class="muted">{going}</span>
          </h1>
          <select
            aria-label="Period"
            value={since.value}
            onChange={(event) => (since.value = event.currentTarget.value)}
          >
            {Object.entries(PERIODS).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
          {!session.readOnly && since.value === "" && (
            <Button icon={CheckCheck} label="Mark as read" hint="The next report starts here" run={mark} />
          )}
        </header>
        <div class="halves">
          <div>
            <Needs report={report} />
            {ready.total > 0 && <Ready ready={ready} />}
          </div>
          <div>
            <Night period={period} />
          </div>
        </div>
      </div>
    </Pane>
  );
}

function Night({ period }: { period: Period }) {
  return (
    <Part icon={MoonStar} title="The night" note={periodHeading(period)}>
      <div class="item">
        <Chart period={period} />
        <div class="muted">
          {periodSentences(period).map((sentence) => (
            <p key={sentence}>{sentence}</p>
          ))}
        </div>
      </div>
      {period.landed.length > 0 && (
        <div class="item">
          <h3>Landed</h3>
          <ul class="listing">
            {period.landed.map((task) => (
              <li key={task.id}>
                <TaskName {...task} /> <CaveatTags caveats={task.caveats} />
              </li>
            ))}
          </ul>
        </div>
      )}
    </Part>
  );
}
