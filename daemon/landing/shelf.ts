import type { FSWatcher } from "node:fs";
import type { Stack } from "../../shared/landing.ts";
import { secretsOf } from "../agents/agents.ts";
import { watchBranch } from "../git/repository.ts";
import type { Parts } from "../runner/parts.ts";
import { redactAll } from "../runner/redact.ts";
import type { TaskGroup } from "../store/tasks.ts";
import { computeEnvironmentKey, computeHistoryKey } from "../workspace/inputs.ts";
import { type Drafter, drafterOf, remembering } from "./drafts.ts";
import { sentenceOf } from "./job.ts";
import { withoutMerged } from "./merged.ts";
import { openPile, type Pile } from "./pile.ts";
import { entryOf, type Plan } from "./plan.ts";

/** One target's stack, with what it was made from. */
export class Shelf {
  stack: Stack;
  /** Null if the project or the target cannot be read. A new one takes its place when any commit or setting moves. */
  pile: Pile | null = null;
  #inputs = "";
  #draft: Drafter | null = null;
  #watcher: FSWatcher | null = null;
  readonly projectId: number;
  readonly #parts: Parts;
  readonly #onTargetMoved: () => void;

  constructor(parts: Parts, [{ projectId, project, target }]: TaskGroup, onTargetMoved: () => void) {
    this.#parts = parts;
    this.#onTargetMoved = onTargetMoved;
    this.projectId = projectId;
    this.stack = {
      project,
      target,
      tip: null,
      state: "waiting",
      fault: null,
      checks: [],
      baseFailing: [],
      flaky: [],
      entries: [],
      more: 0,
    };
  }

  /** Looks at git, and voids the stack unless all is as it was. */
  async refresh(group: TaskGroup): Promise<void> {
    try {
      const opened = await openPile(this.#parts, group);
      const seen = new Set(this.pile?.tip === opened.tip ? this.pile.tasks.map(({ head }) => head) : []);
      const pile = await withoutMerged(this.#parts, opened, ({ head }) => !seen.has(head));
      const tasks = pile.tasks.map(({ id, head, attempt, needs, edited }) => [id, head, attempt, needs, edited]);
      const environmentKey = await computeEnvironmentKey(pile.project, this.#parts.config.current);
      const historyKey = computeHistoryKey({ commit: pile.tip, branch: `refs/heads/${pile.target}`, refs: pile.refs });
      const inputs = JSON.stringify([historyKey, environmentKey, pile.project.config, tasks]);
      if (inputs === this.#inputs) return;
      if (pile.tip !== this.pile?.tip) this.#draft = null;
      [this.pile, this.#inputs] = [pile, inputs];
      this.close();
      this.#watcher = watchBranch(pile.project.repository, pile.target, this.#onTargetMoved);
      const entries = pile.tasks.map((task) => entryOf(task, { status: task.edited ? "edited" : "unknown" }));
      this.#reset({ tip: pile.tip, state: "waiting", fault: null, entries });
    } catch (error) {
      [this.pile, this.#inputs] = [null, ""];
      const entries = group.map((task) => entryOf({ ...task, head: task.head ?? "" }, { status: "unknown" }));
      this.#reset({ tip: null, state: "settled", fault: sentenceOf(this.#parts, group[0].root, error), entries });
    }
  }

  /** A new task goes on top of the drafts that are already made. */
  drafter({ project }: Pile): Drafter {
    this.#draft ??= remembering(drafterOf(project.repository));
    return this.#draft;
  }

  settle({ tasks, project }: Pile, { steps, out, finding, fault }: Plan): void {
    const secrets = secretsOf(this.#parts.config.current);
    const ready = new Set(steps.map(({ task }) => task.id));
    const entries = tasks.map((task) => {
      const objection = out.get(task.id);
      if (objection && objection.status !== "hook") return entryOf(task, redactAll(objection, secrets));
      return entryOf(task, { status: ready.has(task.id) ? "ready" : task.edited ? "edited" : "unknown" });
    });
    const baseFailing = finding.inherited.map(({ command }) => command);
    const flaky = finding.flaky.map(({ command }) => command);
    const cause = fault && sentenceOf(this.#parts, project.repository.root, fault);
    this.stack = { ...this.stack, state: "settled", fault: cause, checks: finding.checks, baseFailing, flaky, entries };
  }

  fail({ project }: Pile, error: unknown): void {
    // `git gc` may have taken the drafts.
    this.#draft = null;
    this.stack = { ...this.stack, state: "settled", fault: sentenceOf(this.#parts, project.repository.root, error) };
  }

  close(): void {
    this.#watcher?.close();
  }

  #reset(stack: Pick<Stack, "tip" | "state" | "fault" | "entries">): void {
    this.stack = { ...this.stack, ...stack, checks: [], baseFailing: [], flaky: [] };
  }
}
