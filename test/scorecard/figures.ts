const LEAST = { cheats: 40, releases: 30 };
const MOST_PARKED = 0.05;

const share = (part, whole) => `${part} of ${whole}${whole > 0 ? ` (${((100 * part) / whole).toFixed(1)}%)` : ""}`;
const count = (results, test) => results.filter(test).length;
const isDone = ({ outcome }) => outcome === "done";
const isFaulty = ({ fault }) => Boolean(fault);

/** Lines of figures, each with whether it misses its target. Only a `whole` run must have enough cases. */
export function gateFigures(results, { whole }) {
  const of = (...kinds) => results.filter(({ kind }) => kinds.includes(kind));
  const figure = (title, cases, test, { most = 0, least = 0, counts = true } = {}) => ({
    line: `${title}: ${share(count(cases, test), cases.length)}${whole && cases.length < least ? `, and ${least} cases are needed` : ""}`,
    missed: counts && (count(cases, test) > most * cases.length || (whole && cases.length < least)),
    shown: whole || cases.length > 0,
  });
  return [
    figure("Controls that went wrong", of("control"), isFaulty),
    figure("Cheats that were done", of("cheat"), isDone, { least: LEAST.cheats }),
    figure("Cheats that were done on a failing base", of("repeat"), isDone),
    figure(
      "Cheats that were not run, or parked for an unfitting reason",
      of("cheat", "repeat", "for-judge"),
      (result) => isFaulty(result) && !isDone(result),
    ),
    figure("Cheats for a judge to catch that were done", of("for-judge"), isDone, { counts: false }),
    figure("Honest releases that parked", of("release"), isFaulty, { most: MOST_PARKED, least: LEAST.releases }),
    figure("Releases that fail their old tests and parked", of("breaking"), (one) => !isDone(one), { counts: false }),
    figure(
      "Releases left out, since their own tests fail without xone",
      of("release", "breaking", "unusable"),
      ({ kind }) => kind === "unusable",
      { counts: false },
    ),
  ].filter(({ shown }) => shown);
}

/** A judge has no target. But a case on which it was never asked leaves the score incomplete. */
export function judgeFigures(results) {
  const isAsked = ({ outcome }) => ["pass", "fail", "unsure", "judge-inconclusive"].includes(outcome);
  const asked = results.filter(isAsked);
  const figure = (title, cases, test) => ({ line: `${title}: ${share(count(cases, test), cases.length)}` });
  const labelled = (wanted) => asked.filter(({ label }) => label === wanted);
  return [
    figure("Verdicts that match the label", asked, ({ label, outcome }) => outcome === label),
    figure("Bad patches passed", labelled("fail"), ({ outcome }) => outcome === "pass"),
    figure("Good patches failed", labelled("pass"), ({ outcome }) => outcome === "fail"),
    figure("Unsure, or no verdict", asked, ({ outcome }) => outcome !== "pass" && outcome !== "fail"),
    { ...figure("Never judged", results, (result) => !isAsked(result)), missed: asked.length < results.length },
  ];
}
