import { randomUUID } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { Refusal } from "../../shared/errors.ts";
import type { Params } from "../../shared/methods.ts";
import type { Paths } from "../../shared/paths.ts";
import type { Task } from "../../shared/task.ts";
import type { Commands } from "../config/detect.ts";
import type { LiveConfig } from "../config/reload.ts";
import { pinCommit } from "../git/pins.ts";
import { commandsAt } from "../project/commands.ts";
import { locateProject } from "../project/locate.ts";
import type { Store } from "../store/store.ts";
import type { NewTask } from "../store/tasks.ts";
import { attachmentsOf, type Copies, planCopies, withCopies } from "./attachments.ts";
import { acceptText, resolveChoices } from "./choices.ts";
import { titleOf } from "./naming.ts";
import { notesOn } from "./notes.ts";
import { resolveOrder } from "./order.ts";
import type { Queue } from "./queue.ts";
import { remembering } from "./remembering.ts";

export type Wish = Params<"task.add">;
export type Place = Awaited<ReturnType<typeof locateProject>>;

export interface IntakeParts {
  store: Store;
  queue: Queue;
  config: LiveConfig;
  paths: Paths;
}

/** A task that nothing speaks against, and that is not stored yet. */
export interface Draft {
  place: Place;
  fields: Required<Omit<NewTask, "projectId">>;
  copies: Copies;
  /** One that is stored together with it, and before it. */
  predecessor?: Draft;
}

/** A refusal, with the params that may have caused it, the likeliest first. */
export class BadWish extends Refusal {
  readonly params: (keyof Wish)[];

  constructor({ code, message, next }: Refusal, params: (keyof Wish)[]) {
    super(code, message, next);
    this.params = params;
  }
}

async function about<Value>(params: (keyof Wish)[], work: () => Value): Promise<Awaited<Value>> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof Refusal ? new BadWish(error, params) : error;
  }
}

/** The one way in for new tasks. It asks git about each project once, so make a new one for each command. */
export class Intake {
  readonly #places = remembering<Place>();
  readonly #commands = remembering<Commands>();
  readonly #parts: IntakeParts;

  constructor(parts: IntakeParts) {
    this.#parts = parts;
  }

  async locate({ project, onto }: Pick<Wish, "project" | "onto">): Promise<Place> {
    return this.#places([project, onto], () => locateProject(project, onto)).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      throw new BadWish(error, error.code === "not-found" ? ["onto"] : ["project"]);
    });
  }

  /** Refuses what is known not to run. Writes nothing. */
  async draft(wish: Wish, { source, predecessor }: { source?: string; predecessor?: Draft } = {}): Promise<Draft> {
    const { store, queue } = this.#parts;
    const brief = acceptText("brief", wish.brief);
    const { after } = await about(["after"], () => resolveOrder({ after: wish.after }, store));
    const { notBefore } = await about(["at"], () => resolveOrder({ at: wish.at }, store));
    const place = await this.#locateAfter(wish, predecessor?.fields ?? store.tasks.link(after));
    const choices = await about(["agent", "judge", "noCheck"], () => resolveChoices(wish, this.#parts));
    if (choices.checks === null) await this.requireChecks(place);
    const fault = await queue.checkSandbox();
    if (fault) throw new Refusal("no-sandbox", fault.message, fault.next);

    const folderName = randomUUID();
    const files = { sources: wish.attach, taskFolder: queue.folderOf({ folderName }), existing: [] };
    const copies = await about(["attach"], () => planCopies(files));
    const start = { root: place.project.repository.root, target: place.target, origin: place.tip, after, notBefore };
    const words = { title: titleOf(wish.title ?? brief), brief, source: source ?? null };
    const fields = { ...start, ...choices, ...words, folderName, attachments: attachmentsOf(copies) };
    return { place, fields, copies, predecessor };
  }

  /** Stores all or none, in one write with whatever `alongside` changes. It may throw to call the whole off. */
  async store(drafts: Draft[], alongside: (tasks: Task[]) => void = () => {}): Promise<Task[]> {
    const { store, queue } = this.#parts;
    for (const { project, tip } of new Set(drafts.map(({ place }) => place))) await pinCommit(project.repository, tip);
    const write = () => {
      const ids = new Map<Draft | undefined, number>();
      const remember = ({ folder, config }: Place["project"]) => store.projects.remember(folder, config.parallel);
      for (const { place } of drafts) remember(place.project);
      // Read once for all, or each task of a chain would walk all those before it.
      const conditions = queue.conditions();
      const tasks = drafts.map((draft) => {
        const projectId = remember(draft.place.project);
        const after = ids.get(draft.predecessor) ?? draft.fields.after;
        const task = queue.add({ ...draft.fields, projectId, after }, conditions);
        ids.set(draft, task.id);
        return task;
      });
      alongside(tasks);
      return tasks;
    };
    return withCopies(
      drafts.map(({ copies }) => copies),
      () => store.write(write),
    );
  }

  /** Both steps, for one task. */
  async add(wish: Wish, source?: string, alongside?: (task: Task) => void): Promise<Task & { notes: string[] }> {
    const draft = await this.draft(wish, { source });
    const [task] = await this.store([draft], (tasks) => alongside?.(tasks[0] as Task));
    // The task starts first.
    await setImmediate();
    return { ...(task as Task), notes: await notesOn([draft], this.#parts) };
  }

  /** In its predecessor's repository, a task is for the same branch unless another is named. */
  async #locateAfter({ project, onto }: Wish, predecessor?: { root: string; target: string }): Promise<Place> {
    const found = await this.locate({ project, onto });
    const differs = predecessor?.root === found.project.repository.root && predecessor.target !== found.target;
    return differs && onto === undefined ? this.locate({ project, onto: predecessor.target }) : found;
  }

  async requireChecks({ project, tip }: Place): Promise<void> {
    if (project.config.checks !== undefined) return;
    const { checks } = await this.#commands([project.folder, tip], () => commandsAt(project, tip));
    if (checks.length > 0) return;
    const next = 'Give one with --check "…", set checks = ["…"] in xone.toml, or go without by --no-check.';
    throw new Refusal("no-checks", `No check was found for ${project.folder}, so no work could be verified.`, next);
  }
}
