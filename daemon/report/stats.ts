import type { Figures, Stats } from "../../shared/report.ts";
import { breather } from "../files/breather.ts";
import { Overview } from "../store/overview.ts";
import type { Store } from "../store/store.ts";
import { NO_FIGURES, withTask } from "./figures.ts";

export async function gatherStats(store: Store, since: string | null): Promise<Stats> {
  let total = NO_FIGURES;
  const [agents, projects] = [new Map<string, Figures>(), new Map<string, Figures>()];
  const breathe = breather();
  for (const page of new Overview(store).careers(since ?? "")) {
    for (const task of page) {
      total = withTask(total, task);
      agents.set(task.agent, withTask(agents.get(task.agent) ?? NO_FIGURES, task));
      projects.set(task.project, withTask(projects.get(task.project) ?? NO_FIGURES, task));
    }
    await breathe();
  }
  const busiestFirst = (groups: Map<string, Figures>) =>
    [...groups].map(([name, figures]) => ({ name, ...figures })).sort((a, b) => b.tasks - a.tasks);
  return { since, total, agents: busiestFirst(agents), projects: busiestFirst(projects) };
}
