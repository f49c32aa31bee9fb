import type { Status } from "../../../shared/status.ts";
import { version } from "../../../shared/version.ts";
import { defaultAgent } from "../../config/user.ts";
import { totalOf } from "../../queue/budget.ts";
import type { Daemon, Handler } from "../handler.ts";

export const status: Handler<"daemon.status"> = (_, daemon) => describeDaemon(daemon);

export function describeDaemon({ store, queue, schedules, config, startedAt }: Daemon): Status {
  const { paused, projects, slots, concurrency, unwritable } = queue.conditions();
  const weather = queue.weather();
  const setAside = [...unwritable].map(
    ([id, cause]) =>
      `Task ${id} is set aside, because its state cannot be written: ${cause}. To try again: xonectl resume`,
  );
  return {
    version,
    pid: process.pid,
    startedAt,
    paused,
    pausedProjects: [...projects.values()].filter((project) => project.paused).map(({ folder }) => folder),
    slots: { used: slots.size, total: concurrency },
    counts: store.tasks.counts(),
    agent: defaultAgent(config.current),
    config: { path: config.path, error: config.error },
    sandbox: weather.sandbox ? "broken" : weather.config.sandbox ? "on" : "off",
    holds: queue.holds(),
    today: totalOf(weather.today.values()),
    problems: [...setAside, ...schedules.problems()],
  };
}
