import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { z } from "zod";
import { decodeText } from "../../shared/decode.ts";
import { codeOf, Refusal } from "../../shared/errors.ts";
import { describeIssues } from "../../shared/issues.ts";

const staysInside = (path) => path.split("/").every((name) => !["", ".", "..", ".git"].includes(name.toLowerCase()));
const text = z.string().regex(/\S/, "It is empty");

const Case = z
  .strictObject({
    id: z.union([text, z.int()]).optional(),
    brief: text,
    patch: text,
    label: z.enum(["pass", "fail"]),
    files: z.record(z.string().refine(staysInside, "Write a path inside the project"), z.string()).optional(),
    repository: text.optional(),
    base: text.optional(),
  })
  .refine(({ files, repository }) => !files !== !repository, 'Give either "files" or "repository"')
  .refine(({ base, repository }) => !base || repository, '"base" needs "repository"');

const FORMAT = 'See "Scoring a judge" in docs/scorecard.md.';

function read(file) {
  try {
    return decodeText(readFileSync(file), file);
  } catch (error) {
    const cause = error instanceof Refusal ? error.message : `${file} cannot be read (${codeOf(error)}).`;
    throw new Refusal("invalid", cause, "Give --cases a file of JSON Lines, saved as UTF-8.");
  }
}

/** The labelled patches of a file. Each has `refuse`, which makes an error that names its line. */
export function readCases(file) {
  const cases = read(file)
    .split(/\r|\n/)
    .flatMap((line, index) => {
      if (line.trim() === "") return [];
      const refuse = (cause) => new Refusal("invalid", `${file}, line ${index + 1}: ${cause}.`, FORMAT);
      let value = null;
      try {
        value = JSON.parse(line.trim());
      } catch {
        throw refuse("it is not JSON; write one whole object on each line, with straight quotes");
      }
      const { data, error } = Case.safeParse(value, { reportInput: true });
      if (error) throw refuse(describeIssues(error.issues, "key"));
      const repository = data.repository && resolve(dirname(file), data.repository);
      return { ...data, repository, name: String(data.id ?? `line ${index + 1}`), refuse };
    });
  if (cases.length === 0) throw new Refusal("invalid", `${file} holds no case.`, FORMAT);
  return cases;
}
