import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { InvalidArgumentError } from "commander";
import { codeOf, Refusal } from "../../../shared/errors.ts";
import { limits } from "../../../shared/limits.ts";
import type { Params } from "../../../shared/methods.ts";

const PATIENCE_MS = 60_000;

/** Lets nothing through that `gh` could take for an option. */
export function parseIssue(text: string): string {
  const [, number, url] = /^(?:#?(\d+)|(https:\/\/\S+\/issues\/\d+)(?:[/?#]\S*)?)$/.exec(text.trim()) ?? [];
  const issue = number ?? url;
  if (!issue) throw new InvalidArgumentError("Give an issue's number or its address.");
  return issue;
}

/** Asks `gh` here and not in the daemon, since the person's shell has their login. */
export function fetchIssue(
  issue: string,
  project: string,
): { issue: Params<"task.addIssue">["issue"]; isClosed: boolean } {
  if (!existsSync(project)) {
    throw new Refusal("not-a-repository", `${project} is not a folder.`, "Name a project's folder with --project.");
  }
  const { error, status, stdout, stderr } = spawnSync(
    "gh",
    ["issue", "view", issue, "--json", "title,body,url,author,state"],
    {
      cwd: project,
      env: { ...process.env, GH_FORCE_TTY: undefined, CLICOLOR_FORCE: undefined },
      encoding: "utf8",
      timeout: PATIENCE_MS,
      killSignal: "SIGKILL",
      maxBuffer: limits.messageBytes,
    },
  );
  if (codeOf(error) === "ENOENT") {
    throw new Refusal(
      "not-found",
      "--issue needs the gh program, which is not on your PATH.",
      "Install it, then: gh auth login",
    );
  }
  const failure = (cause: string) =>
    new Refusal("invalid", `gh could not read issue ${issue}: ${cause}`, `gh issue view ${issue}`);
  if (error) throw failure(codeOf(error) === "ETIMEDOUT" ? "it gave no answer in a minute." : error.message);
  if (status !== 0) throw failure(stderr.trim().slice(0, 1000) || `it exited with code ${status}.`);

  const { title, body, url, author, state } = parsed(stdout) ?? {};
  if (typeof title !== "string" || typeof url !== "string") throw failure("its answer is not an issue.");
  return { issue: { url, title, body: body ?? "", author: author?.login ?? null }, isClosed: state === "CLOSED" };
}

function parsed(json: string) {
  try {
    return JSON.parse(json);
  } catch {
    return null;
  }
}
