import type { Figures } from "../../shared/report.ts";
import { Reason } from "../../shared/task.ts";
import { addSpend, NOTHING } from "../queue/budget.ts";
import type { Career } from "../store/overview.ts";

type Step = Career["steps"][number];

/** The reasons that are the gate's opinion of the work. */
const REFUSALS: ReadonlySet<string | null> = new Set<Reason["code"]>([
  "checks-failed",
  "check-unrunnable",
  "base-failing",
  "tests-changed",
  "protected-path",
  "no-changes",
  "judge-rejected",
  "judge-inconclusive",
]);

const isAccepted = ({ state, code }: Step) => state === "done" && code === "accepted";
const isPassed = (step: Step) => step.state === "done" && !isAccepted(step);
const isRefused = ({ state, code }: Step) => state === "parked" && REFUSALS.has(code);
/** A landing or a predecessor also reopens a done task, and that is not the person's opinion of it. */
const isSentBack = ({ state, code, sentBack }: Step) => sentBack === 1 || (state === "parked" && code === "stopped");

export const NO_FIGURES: Figures = {
  tasks: 0,
  done: 0,
  landed: 0,
  parked: {},
  repairs: 0,
  spend: NOTHING,
  gate: { passed: 0, sentBack: 0, discarded: 0, refused: 0, accepted: 0 },
};

/** `figures`, with one more task counted. */
export function withTask(figures: Figures, { state, landed, repairs, spend, steps }: Career): Figures {
  const ever = (first: (step: Step) => boolean, then?: (step: Step) => boolean) =>
    Number(steps.some((step, at) => first(step) && (!then || steps.slice(at + 1, at + 2).some(then))));
  const parked = { ...figures.parked };
  for (const code of new Set(steps.filter((step) => step.state === "parked").map((step) => step.code))) {
    const reason = Reason.shape.code.parse(code);
    parked[reason] = (parked[reason] ?? 0) + 1;
  }
  const { gate } = figures;
  return {
    tasks: figures.tasks + 1,
    done: figures.done + Number(state === "done" || landed !== null),
    landed: figures.landed + Number(landed !== null),
    parked,
    repairs: figures.repairs + repairs,
    spend: addSpend(figures.spend, spend ?? NOTHING),
    gate: {
      passed: gate.passed + ever(isPassed),
      sentBack: gate.sentBack + ever(isPassed, isSentBack),
      discarded: gate.discarded + ever(isPassed, (next) => next.state === "discarded" && landed === null),
      refused: gate.refused + ever(isRefused),
      accepted: gate.accepted + ever(isRefused, isAccepted),
    },
  };
}
