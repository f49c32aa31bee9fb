import { isAbsolute, join } from "node:path";
import * as z from "zod";
import { Duration } from "./duration.ts";
import { readToml } from "./toml.ts";

export const PROJECT_FILE = "xone.toml";

const list = (example: string) =>
  z.array(z.string().regex(/\S/, "It is empty"), `Write a list, such as ["${example}"]`);
const inside = (paths: string[]) => paths.every((path) => !isAbsolute(path) && !path.split("/").includes(".."));
const hasNoBraces = (patterns: string[]) => !patterns.some((pattern) => /(?<!\\)\{.*,.*\}/.test(pattern));
const NO_BRACES = "A .gitignore pattern has no {a,b} alternatives. Write one pattern for each, or escape the brace";
const INSIDE = "Paths must lie inside the project's folder";

/** `xone.toml`. Where `setup` or `checks` is absent it is detected; an empty one means none. */
export const ProjectConfig = z.strictObject({
  setup: z.string().optional(),
  checks: list("npm test").optional(),
  check_timeout: Duration.prefault("20m"),
  /** One by default, because two test runs at once may fight over a port or a database. */
  parallel: z.int().positive().default(1),
  copy: list(".env.test").refine(inside, INSIDE).default([]),
  protect: list("migrations/**")
    // A leading slash anchors a pattern at the project's directory.
    .refine((patterns) => inside(patterns.map((pattern) => pattern.replace(/^!?\/?/, ""))), INSIDE)
    .refine(hasNoBraces, NO_BRACES)
    .default([]),
  allow_base_failures: z.boolean().default(false),
  auto_land: z.boolean().default(false),
});
export type ProjectConfig = z.infer<typeof ProjectConfig>;

/** `folder` is in the person's checkout. A workspace's copy is never read, since an agent could have edited it. */
export function readProjectConfig(folder: string): ProjectConfig {
  return readToml(join(folder, PROJECT_FILE), ProjectConfig);
}
