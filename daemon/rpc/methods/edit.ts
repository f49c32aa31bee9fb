import { Refusal } from "../../../shared/errors.ts";
import { acceptText, resolveChecks, resolveChoices } from "../../queue/choices.ts";
import { Intake } from "../../queue/intake.ts";
import { branchOf, titleOf } from "../../queue/naming.ts";
import { resolveOrder } from "../../queue/order.ts";
import type { Handler } from "../handler.ts";

export const edit: Handler<"task.edit"> = async ({ id, ...given }, daemon) => {
  const { store, queue, config, paths } = daemon;
  const { project, target, checks } = queue.get(id, "edit");
  if (checks !== null && resolveChecks(given, checks) === null) {
    const intake = new Intake(daemon);
    await intake.requireChecks(await intake.locate({ project, onto: target }));
  }

  // Read again, since it may have started while git was asked.
  const task = queue.get(id, "edit");
  const brief = given.brief === undefined ? task.brief : acceptText("brief", given.brief);
  if (brief !== task.brief && task.head !== null) {
    const cause = `The agent of task ${id} has already been given its brief.`;
    throw new Refusal("illegal-state", cause, `xonectl feedback ${id} "…"`);
  }
  const wasDerived = task.title === titleOf(task.brief);
  const title = titleOf(given.title ?? (wasDerived ? brief : task.title));
  const branch = task.head === null ? branchOf(id, title) : task.branch;
  const choices = resolveChoices(given, { config, paths }, task);
  const order = resolveOrder(given, store, task);
  const behind = task.behind + Number(order.after !== task.after && task.head !== null);
  store.write(() => store.tasks.update(id, { ...choices, ...order, behind, brief, title, branch }));
  if (order.after !== task.after) queue.conditionsChanged();
  return queue.describe(queue.get(id));
};
