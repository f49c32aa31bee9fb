import { addSpend, dayOf, dayOverrun, NOTHING, taskOverrun, timeLeft } from "../queue/budget.ts";
import { holdOn } from "../queue/holds.ts";
import { parked } from "./endings.ts";
import type { HoldKeeper } from "./holds.ts";
import type { Parts } from "./parts.ts";
import type { Allowance } from "./ports.ts";

/** One task's view of the holds and the budgets. They follow the config as it is now, so an edit acts at once. */
export function allowanceOf({ store, queue, config }: Parts, keeper: HoldKeeper, id: number): Allowance {
  const today = () => store.days.read(dayOf(new Date()));
  const ofTask = () => {
    const { spent, agent } = queue.get(id);
    return taskOverrun(spent ?? NOTHING, agent, config.current);
  };
  return {
    async obstacle(agent) {
      const overrun = ofTask();
      if (overrun) return parked(id, "budget", `${overrun}. Its work is kept, and a retry gives it the budget again.`);
      return holdOn(agent, queue.weather()) && { state: "queued" };
    },

    async charge(agent, amount) {
      const before = dayOverrun(today(), agent, config.current);
      store.write(() => {
        const { spend, spent } = queue.get(id);
        store.tasks.update(id, {
          spend: addSpend(spend ?? NOTHING, amount),
          spent: addSpend(spent ?? NOTHING, amount),
        });
        store.days.put(dayOf(new Date()), agent, addSpend(today().get(agent) ?? NOTHING, amount));
      });
      const ofDay = dayOverrun(today(), agent, config.current);
      if (ofDay && !before) queue.conditionsChanged();
      return ofTask() ?? ofDay?.message ?? null;
    },

    timeLeft: async (agent) => timeLeft(today(), agent, config.current),
    report: async (agent, report) => keeper.report(agent, report),
  };
}
