import { promises } from "node:fs";
import { dirname } from "node:path";
import { writeCommit as writeCommitObject } from "isomorphic-git";
import { syncPath, writeAtomic } from "../files/atomic.ts";
import { noteTree } from "./facts.ts";
import type { Repository } from "./repository.ts";
import { git } from "./run.ts";

export const IDENTITY = { name: "xone", email: "xone@localhost" };

interface Content {
  tree: string;
  parents: string[];
  message: string;
}

// isomorphic-git writes an object in place. A crash halfway would leave a corrupt object under a valid name.
const fs = {
  promises: {
    ...promises,
    async writeFile(path: string, content: Uint8Array) {
      await writeAtomic(path, content, { mode: 0o444, prefix: "tmp_obj_" });
      await syncPath(dirname(path));
    },
  },
};

/** Writes and syncs a commit object. It runs no hook, signs nothing and moves no ref. */
export async function writeCommit(repository: Repository, content: Content): Promise<string> {
  const commit = await writeObject(repository, content);
  noteTree(repository, commit, content.tree);
  return commit;
}

function writeObject(repository: Repository, { tree, parents, message }: Content): Promise<string> {
  if (repository.objectFormat !== "sha1") {
    const identity = ["AUTHOR", "COMMITTER"].flatMap((role) => [
      [`GIT_${role}_NAME`, IDENTITY.name],
      [`GIT_${role}_EMAIL`, IDENTITY.email],
    ]);
    const place = { cwd: repository.cwd, env: { ...repository.env, ...Object.fromEntries(identity) } };
    const args = ["commit-tree", "--no-gpg-sign", tree, ...parents.flatMap((parent) => ["-p", parent])];
    return git(place, args, { stdin: message });
  }
  const now = new Date();
  const author = { ...IDENTITY, timestamp: Math.floor(now.getTime() / 1000), timezoneOffset: now.getTimezoneOffset() };
  const commit = { tree, parent: parents, message, author, committer: author };
  return writeCommitObject({ fs, gitdir: repository.commonDir, commit });
}

/** `subject` must be one line. */
export function commitMessage(subject: string, trailers: Record<string, string | number>): string {
  const lines = Object.entries(trailers).map(([key, value]) => `Xone-${key}: ${value}\n`);
  return `${subject}\n\n${lines.join("")}`;
}
