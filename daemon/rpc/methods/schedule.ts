import type { Handler } from "../handler.ts";

const add: Handler<"schedule.add"> = (params, { schedules }) => schedules.add(params);
const list: Handler<"schedule.list"> = (_, { schedules }) => schedules.list();
const remove: Handler<"schedule.remove"> = ({ id }, { schedules }) => schedules.remove(id);

export const scheduleHandlers = { "schedule.add": add, "schedule.list": list, "schedule.remove": remove };
