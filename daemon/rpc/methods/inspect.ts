import { commandsAt } from "../../project/commands.ts";
import { loadProjectConfigs } from "../../project/config.ts";
import { locateProject } from "../../project/locate.ts";
import type { Handler } from "../handler.ts";

export const inspect: Handler<"project.inspect"> = async (params) => {
  const { project, target, tip } = await locateProject(params.project);
  const configured = (await loadProjectConfigs(project.repository, target, [project.subdir])).size > 0;
  return { project: project.folder, target, ...(await commandsAt(project, tip)), configured };
};
