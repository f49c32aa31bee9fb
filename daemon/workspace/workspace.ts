import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { writeAtomic } from "../files/atomic.ts";
import { entriesOf, identityOf, inspect, isPresent, versionOf } from "../files/tree.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Outline } from "../git/outline.ts";
import type { Repository } from "../git/repository.ts";

const Layout = z.object({ root: z.string(), gitDir: z.string(), commonDir: z.string(), objectFormat: z.string() });

/** `source` is the user's clone, or null if there is none. `commit` is empty in a record of store format 1. */
const SubmoduleRecord = z.object({ path: z.string(), commit: z.string().default(""), source: Layout.nullable() });
export type SubmoduleRecord = z.infer<typeof SubmoduleRecord>;

/** What one run of `setup` was given and what it used. See `SetupInputs`. */
const InstallationSource = z.object({
  environmentKey: z.string(),
  tree: z.string(),
  manifestsKey: z.string(),
  /** Null if it resolved no git ref. */
  historyKey: z.string().nullable(),
  /** Files that it is known not to have read, and directories that it is known not to have listed. */
  unreadPaths: z.array(z.string()),
  isReusable: z.boolean(),
});

/** Values that change when a child process writes the index or the refs of a `.git`. */
interface GitDirVersion {
  index: string;
  refs: string;
}

/** What is in a workspace besides the files of a commit. It is on disk, since a snapshot may follow a crash. */
const Contents = z.object({
  /** Changes with the attributes and filters under which it was checked out. */
  attributes: z.string(),
  /** Tells its folder from another made at the same path. */
  identity: z.string(),
  /** What `setup` produced, from which inputs, and when it ended. */
  installed: z
    .object({ source: InstallationSource.optional(), paths: z.array(z.string()), digest: z.string(), at: z.number() })
    .nullable(),
  copied: z.array(z.string()),
  /** At any depth. */
  submodules: z.array(SubmoduleRecord),
});
export type Contents = z.infer<typeof Contents>;

export const EMPTY: Contents = { attributes: "", identity: "", installed: null, copied: [], submodules: [] };

/** One pooled folder. What the daemon knows about it lies beside it, out of a task's reach. */
export class Workspace {
  readonly name: string;
  readonly root: string;
  /** Set while it holds exactly this commit of this task, and the ignored files that the task's turns made. */
  resting: { taskId: number; commit: string } | null = null;
  /** Of the commit that was last checked out. This reference keeps it in the cache of `Outline.read`. */
  outline: Outline | null = null;
  /** The version of each `.git` in it when xone created that, by the path of its working tree. */
  readonly #gitDirVersions = new Map<string, GitDirVersion>();
  readonly meta: string;
  readonly kind: "agent" | "check";
  #contents: Contents | undefined;

  constructor(name: string, root: string) {
    this.name = name;
    this.root = root;
    this.meta = `${root}.meta`;
    this.kind = name.includes("/agent-") ? "agent" : "check";
  }

  checkout(repository: Repository, index = "index"): Checkout {
    return { repository, root: this.root, index: join(this.meta, index) };
  }

  /** Whether its folder was deleted since it was filled, even if a program has made one in its place. */
  wasDeleted(): boolean {
    return !isPresent(join(this.root, ".git")) && (this.identity() || "none") !== this.contents.identity;
  }

  /** Records that the `.git` in `root` holds only what xone put there or, with `isPristine` false, that it does not. */
  markGitDir(root: string, { isPristine }: { isPristine: boolean }): void {
    if (isPristine) this.#gitDirVersions.set(root, getGitDirVersion(root));
    else this.#gitDirVersions.delete(root);
  }

  /** Returns whether `part` of the `.git` in `root` may hold an agent's changes. After a restart it always may. */
  hasGitDirChanged(root: string, part: keyof GitDirVersion): boolean {
    return this.#gitDirVersions.get(root)?.[part] !== getGitDirVersion(root)[part];
  }

  identity(): string {
    return inspect(this.root)?.isDirectory() ? identityOf(this.root) : "";
  }

  get contents(): Contents {
    try {
      this.#contents ??= Contents.parse(JSON.parse(readFileSync(this.#file, "utf8")));
    } catch {
      this.#contents = EMPTY;
    }
    return this.#contents;
  }

  async record(change: Partial<Contents>): Promise<void> {
    const contents = { ...this.contents, ...change };
    const text = JSON.stringify(contents);
    if (text === JSON.stringify(this.contents)) return;
    mkdirSync(dirname(this.#file), { recursive: true });
    await writeAtomic(this.#file, text);
    this.#contents = contents;
  }

  get #file(): string {
    return join(this.meta, "contents.json");
  }
}

/** Returns the version of the `.git` in `root`, from file metadata alone. */
export function getGitDirVersion(root: string): GitDirVersion {
  const gitDir = join(root, ".git");
  const paths = ["HEAD", "packed-refs", "logs/HEAD", "refs"].map((name) => join(gitDir, name));
  for (const path of paths) {
    if (inspect(path)?.isDirectory()) paths.push(...entriesOf(path).map(({ name }) => join(path, name)));
  }
  return { index: versionOf(join(gitDir, "index")), refs: paths.map(versionOf).join() };
}
