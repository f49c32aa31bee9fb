import type { LiveConfig } from "../config/reload.ts";
import { judgeOf, type UserConfig } from "../config/user.ts";
import { findCachedRun, type Run } from "../gate/checks.ts";
import { isPass } from "../gate/results/result.ts";
import { hasUncommittedEdits, readRefMap } from "../git/repository.ts";
import { commandsAt } from "../project/commands.ts";
import type { Project } from "../project/project.ts";
import type { Store } from "../store/store.ts";
import type { Draft } from "./intake.ts";
import { remembering } from "./remembering.ts";

/** What the person should know about new tasks, each thing once. It never fails: they are queued whatever git says. */
export async function notesOn(drafts: Draft[], { store, config }: { store: Store; config: LiveConfig }) {
  const [edits, failures] = [remembering<boolean>(), remembering<string[]>()];
  const isSeveral = new Set(drafts.map(({ place }) => place.project.folder)).size > 1;
  const notes = new Set<string>();
  for (const { place, fields } of drafts) {
    const { project, target, tip } = place;
    const dirty = await edits([project.folder], () => hasUncommittedEdits(project.folder).catch(() => false));
    const checks = fields.checks ?? project.config.checks;
    const unjudged = judgeOf(fields, config.current) === null && checks?.length === 0;
    const waived = fields.allowBaseFailures || project.config.allow_base_failures;
    const look = () => knownFailures(store, config.current, project, tip, fields.checks).catch(() => []);
    const failing = waived ? [] : await failures([project.folder, tip, fields.checks], look);
    const own = [
      failing.length > 0 &&
        `The tip of ${target} is known to fail ${failing.join(", ")}. Unless the task mends that, it will park. --allow-base-failures, on add or retry, lets it pass.`,
      dirty && `Uncommitted edits in your checkout are not included: the task starts from the tip of ${target}.`,
    ];
    for (const note of own) if (note) notes.add(isSeveral ? `${project.folder}: ${note}` : note);
    const subject = drafts.length > 1 ? `"${fields.title}"` : "It";
    if (unjudged) notes.add(`${subject} has no check and no judge, so nothing will verify its work.`);
  }
  if (config.error !== null) notes.add(`The last good config is in use. ${config.error}`);
  return [...notes];
}

/** The checks that an earlier run saw fail on this commit's tree. Runs nothing. */
async function knownFailures(
  store: Store,
  config: UserConfig,
  project: Project,
  commit: string,
  chosen: string[] | null,
): Promise<string[]> {
  const id = store.projects.holding(project.folder)?.id;
  if (id === undefined || !store.runs.hasFailures(id)) return [];
  const { setup, checks } = await commandsAt(project, commit);
  const refs = await readRefMap(project.repository);
  const cache = { find: async (key: string) => store.runs.find<Run>(id, key) };
  const order = { commit, setup, checks: chosen ?? checks, refs, branch: `refs/heads/${project.target}` };
  const run = await findCachedRun({ project, config, cache }, order);
  return (run?.outcomes ?? []).filter((outcome) => !isPass(outcome)).map(({ check }) => `\`${check.command}\``);
}
