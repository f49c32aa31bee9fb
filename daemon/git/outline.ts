import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { gitOnTrees, isId } from "./facts.ts";
import type { Repository } from "./repository.ts";

const LIST = ["ls-tree", "-r", "-t", "-z", "--full-tree"];
const FILE = /\0\d+ (?:blob|commit) \w+\t([^\0]*)/g;
const ATTRIBUTE_FILE = /\0(?:100)\d+ blob \w+\t((?:[^\0]*\/)?\.gitattributes)(?=\0)/g;

/** The references are weak, since the outline of a large tree takes megabytes. */
const outlinesByCommit = new LRUCache<string, WeakRef<Outline>>({ max: 16 });

/** What filling a workspace needs to know about a commit's tree. */
export class Outline {
  readonly commit: string;
  readonly folders: string[] = [];
  readonly submodules: { path: string; commit: string }[] = [];
  /** Changes when a `.gitattributes` does, and with it what an unchanged file looks like when checked out. */
  readonly attributes: string;
  /** The regular files named `.gitattributes`. */
  readonly attributeFiles: string[] = [];
  readonly #listing: string;
  #paths: Set<string> | undefined;

  static async read(repository: Repository, commit: string, signal?: AbortSignal): Promise<Outline> {
    signal?.throwIfAborted();
    const outline =
      outlinesByCommit.get(commit)?.deref() ??
      new Outline(commit, await gitOnTrees(repository, LIST, [commit], signal));
    if (isId(commit)) outlinesByCommit.set(commit, new WeakRef(outline));
    return outline;
  }

  private constructor(commit: string, listing: string) {
    this.commit = commit;
    this.#listing = `\0${listing}`;
    for (const [, type, id = "", path = ""] of this.#listing.matchAll(/\0\d+ (tree|commit) (\w+)\t([^\0]*)/g)) {
      if (type === "tree") this.folders.push(path);
      else this.submodules.push({ path, commit: id });
    }
    if (listing.includes(".gitattributes\0")) {
      for (const [, path = ""] of this.#listing.matchAll(ATTRIBUTE_FILE)) this.attributeFiles.push(path);
    }
    this.attributes = this.attributeFiles.length > 0 ? this.digest((path) => path.endsWith(".gitattributes")) : "";
  }

  /** Submodules count as files. */
  files(): string[] {
    return Array.from(this.#listing.matchAll(FILE), ([, path = ""]) => path);
  }

  has(path: string): boolean {
    this.#paths ??= new Set([...this.files(), ...this.folders]);
    return this.#paths.has(path);
  }

  /** Returns whether a file of the tree has the blob `id`. */
  hasBlob(id: string): boolean {
    return this.#listing.includes(` blob ${id}\t`);
  }

  /** Changes when any of the chosen files does. */
  digest(choose: (path: string) => boolean): string {
    const hash = createHash("sha256");
    for (const [entry, path = ""] of this.#listing.matchAll(FILE)) {
      if (choose(path)) hash.update(entry);
    }
    return hash.digest("hex");
  }
}
