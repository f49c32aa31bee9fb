import { join, relative, sep } from "node:path";
import { confine } from "../../process/access.ts";
import type { TurnContext } from "../agent.ts";
import { readPage } from "./tools/page.ts";

/** In each folder, the first of these that can be read. */
const GUIDES = ["AGENTS.md", "CLAUDE.md"];

const WORKING = `How to work:
- Find the code with grep and glob, and read it before you change it. Follow the project's own conventions.
- Change files with edit; write is for new files and whole rewrites.
- Calls in one reply run in order, so put those that need no answer from each other in one reply.
- Run the tests that bear on your change, and believe them.
- A reply without a tool call ends your turn. Say in it what you changed and what you did not verify.`;

/** Holds nothing that changes from round to round, such as the time: it is the start of every cached prefix. */
export async function systemPrompt(turn: TurnContext): Promise<string> {
  const place = `Relative paths start at the project's folder, ${turn.site.cwd}.`;
  // A judge gets no guide, since the work that it judges may have rewritten it.
  const forWorker = turn.role === "worker" ? [WORKING, ...(await guides(turn))] : [];
  return [turn.instructions, place, ...forWorker].join("\n\n");
}

/** From the top of the repository down to the project's folder, so that the nearest has the last word. */
async function guides(turn: TurnContext): Promise<string[]> {
  const { root, cwd } = turn.site;
  const steps = relative(root, cwd).split(sep).filter(Boolean);
  const folders = [root, ...steps.map((_, index) => join(root, ...steps.slice(0, index + 1)))];
  return (await Promise.all(folders.map((folder) => guideIn(folder, turn)))).filter((guide) => guide !== null);
}

async function guideIn(folder: string, { site, signal }: TurnContext): Promise<string | null> {
  for (const name of GUIDES) {
    const path = relative(site.cwd, join(folder, name));
    const text = await confine(site, path, "read")
      .then((file) => readPage(file, {}, signal))
      .catch(() => null);
    if (text !== null) return `The project's own instructions, from ${path}:\n\n${text}`;
  }
  return null;
}
