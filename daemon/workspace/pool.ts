import { join } from "node:path";
import { Workspace } from "./workspace.ts";

/** The gate uses a `base` workspace beside its `check` workspace, so that the base stays installed between tasks. */
export type WorkspaceRole = "agent" | "check" | "base";

/** Hands out each project's workspaces, one holder at a time. They keep their paths and what `setup` installed. */
export class Pool {
  readonly #known = new Map<string, Workspace>();
  readonly #held = new Set<Workspace>();
  readonly #folder: string;
  readonly #holdsUnsavedWork: (name: string) => boolean;

  /** `folder` must have no symlink in its path. */
  constructor(folder: string, holdsUnsavedWork: (name: string) => boolean) {
    this.#folder = folder;
    this.#holdsUnsavedWork = holdsUnsavedWork;
  }

  /** The `preferred` one if it is free, else the first that is. Makes no folder. */
  acquire(projectId: number, kind: WorkspaceRole, preferred: string | null = null): Workspace {
    const isFree = (name: string) => !this.#held.has(this.named(name)) && !this.#holdsUnsavedWork(name);
    let name = preferred ?? `${projectId}/${kind}-1`;
    for (let n = 1; !isFree(name); n++) name = `${projectId}/${kind}-${n}`;
    const workspace = this.named(name);
    this.#held.add(workspace);
    return workspace;
  }

  isHeld(workspace: Workspace): boolean {
    return this.#held.has(workspace);
  }

  /** Holds `workspace`, which must be free, even if it has unsaved work. Disposing of the result releases it. */
  hold(workspace: Workspace): Disposable {
    this.#held.add(workspace);
    return { [Symbol.dispose]: () => this.release(workspace) };
  }

  release(workspace: Workspace): void {
    this.#held.delete(workspace);
  }

  /** Without holding it. That is safe for one with unsaved work, which nobody can acquire. */
  named(name: string): Workspace {
    return this.#known.getOrInsertComputed(name, () => new Workspace(name, join(this.#folder, name)));
  }
}
