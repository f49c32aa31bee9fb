import { locateProject } from "../../project/locate.ts";
import type { Daemon, Handler } from "../handler.ts";
import { describeDaemon } from "./status.ts";

export const pause: Handler<"queue.pause"> = ({ project }, daemon) => setPaused(true, project, daemon);

export const resume: Handler<"queue.resume"> = async ({ project }, daemon) => {
  if (project === undefined) daemon.runner.releaseAll();
  await daemon.queue.checkSandbox();
  return setPaused(false, project, daemon);
};

async function setPaused(paused: boolean, folder: string | undefined, daemon: Daemon) {
  const { store, queue } = daemon;
  const id = folder === undefined ? undefined : await projectIdOf(folder, daemon);
  store.write(() => store.projects.setPaused(paused, id));
  queue.conditionsChanged();
  return describeDaemon(daemon);
}

/** A project may be paused before its first task, and resumed after it is gone. */
async function projectIdOf(folder: string, { store }: Daemon): Promise<number> {
  try {
    const { project } = await locateProject(folder);
    return store.write(() => store.projects.remember(project.folder, project.config.parallel));
  } catch (error) {
    const known = store.projects.holding(folder);
    if (!known) throw error;
    return known.id;
  }
}
