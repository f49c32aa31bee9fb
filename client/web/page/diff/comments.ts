import type { Quote } from "../../../../shared/methods/task.ts";
import type { Line } from "./patch.ts";

/** A remark on one line of a diff, not yet sent. The daemon quotes the line from the commit. */
export type Comment = Required<Omit<Quote, "endLine">>;

/** Names a line by its place and its text, so that a comment never shows beside other code than it was written on. */
export const placeOf = (path: string, line: Line) => JSON.stringify([path, line.new ?? -(line.old ?? 0), line.text]);

export const whereIs = ({ path, line }: Comment) => `${path}:${line}`;
