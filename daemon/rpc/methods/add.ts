import { Intake } from "../../queue/intake.ts";
import type { Handler } from "../handler.ts";

export const add: Handler<"task.add"> = (params, daemon) => new Intake(daemon).add(params);
