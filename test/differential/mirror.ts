import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { git } from "../support/scratch.ts";
import { cloneRepository, listLines, runShell } from "./oracle.ts";

/** A plain clone in which the scripts of one task run too. It is the oracle for what a turn must keep. */
export class Mirror {
  #directory = null;
  /** The tree that the last turn left. */
  #tree = null;
  /** Commits that a turn ended on, and their ancestors. Their work is in that turn's commit. */
  #mergedCommits = new Set();
  #hasDiverged = false;

  constructor(project, library, count) {
    Object.assign(this, { project, library, count });
  }

  /** Runs `code`, the script of turn `n` of `task`, and verifies that xone kept all that plain git has afterwards. */
  verifyTurn(task, points, n, code) {
    const turnIndex = points.findIndex(({ name }) => name === String(n));
    const start = points.slice(0, turnIndex).findLast(({ kind }) => kind !== "checkpoint");
    // The mirror has no unmerged index entries to give the script.
    this.#hasDiverged ||= points.some(({ summary }) => summary.endsWith("with conflicts"));
    if (!this.#hasDiverged) this.#startTurn(task.branch, start.commit);
    if (this.#hasDiverged) return;

    const submoduleHead = this.#readSubmoduleHead();
    runShell(this.#directory, `TASK_BRANCH=${task.branch}\n${code}`);
    // xone commits a staged submodule update, where git would stage the commit that is still checked out.
    if (submoduleHead && submoduleHead === this.#readSubmoduleHead()) runShell(this.#directory, "git submodule update");
    // xone commits the files of a repository that the index lacks, where git would add a gitlink without a URL.
    if (this.#hasFile("lib/.git") && git(this.#directory, "ls-files", "lib") !== "lib") {
      rmSync(join(this.#directory, "lib/.git"));
    }
    git(this.#directory, "add", "-A");
    this.#tree = git(this.#directory, "write-tree");
    const listTree = (directory, tree) => listLines(git(directory, "ls-tree", "-r", tree));
    const actual = listTree(this.project, points[turnIndex].commit);
    assert.deepEqual(actual, listTree(this.#directory, this.#tree), `Turn ${n} differs from git add -A`);
    this.count("turns compared with git add -A");
    this.#verifyRefs(task);
    this.#verifySubmodule(task);
  }

  remove() {
    if (this.#directory) rmSync(this.#directory, { recursive: true });
  }

  #hasFile = (path) => existsSync(join(this.#directory, path));

  #readSubmoduleHead() {
    return this.#hasFile("lib/.git") ? git(join(this.#directory, "lib"), "rev-parse", "HEAD") : null;
  }

  /** Puts the clone in the state that the manual promises for a turn that starts at `commit`. */
  #startTurn(branch, commit) {
    if (!this.#directory) {
      this.#directory = cloneRepository(this.project, commit, branch, this.library);
      const userBranch = git(this.project, "branch", "--show-current");
      git(this.#directory, "branch", "-qD", userBranch);
      git(this.#directory, "update-ref", "refs/remotes/origin/main", git(this.project, "rev-parse", "origin/main"));
      return;
    }
    const directory = this.#directory;
    const hasSameFiles = this.#tree === git(this.project, "rev-parse", `${commit}^{tree}`);
    const hasGitlink = git(this.project, "ls-tree", commit, "lib").startsWith("160000");
    // Plain git keeps a removed submodule's files, and does not update those of one that moved.
    this.#hasDiverged = Boolean(this.library) && (!hasSameFiles || hasGitlink !== this.#hasFile("lib/.git"));
    if (this.#hasDiverged) return;
    git(directory, "read-tree", "--reset", "-u", commit);
    if (!hasSameFiles || git(directory, "branch", "--show-current") === branch) {
      git(directory, "update-ref", `refs/heads/${branch}`, commit);
      git(directory, "symbolic-ref", "HEAD", `refs/heads/${branch}`);
    }
    runShell(directory, "git update-index -q --refresh");
  }

  /** Verifies that a ref of the task holds the tree of each stash, and of each branch that HEAD does not contain. */
  #verifyRefs({ branch, unmergedWork }) {
    const directory = this.#directory;
    const storedTrees = new Set(
      listLines(git(this.project, "log", "--format=%T", `--glob=refs/${branch}/*`, "origin/main")),
    );
    const stashes = listLines(git(directory, "stash", "list", "--format=%H"));
    const tips = listLines(git(directory, "for-each-ref", "--no-merged=HEAD", "--format=%(objectname)", "refs/heads"));
    for (const commit of [...stashes, ...tips].filter((commit) => !this.#mergedCommits.has(commit))) {
      const [tree, subject] = listLines(git(directory, "log", "-1", "--format=%T%n%s", commit));
      assert.ok(storedTrees.has(tree), `No ref holds the agent's commit "${subject}"`);
      this.count("stashes and branches found on a ref");
    }
    assert.equal(unmergedWork.filter(({ description }) => description.startsWith("stash")).length, stashes.length);
    for (const commit of listLines(git(directory, "rev-list", "HEAD"))) this.#mergedCommits.add(commit);
  }

  #verifySubmodule(task) {
    if (!this.#hasFile("lib/.git") || !this.#hasFile("lib/note") || git(this.#directory, "ls-files", "lib") !== "lib")
      return;
    const readNote = (directory) => readFileSync(join(directory, "lib/note"), "utf8");
    assert.equal(readNote(join(task.folder, "withheld")), readNote(this.#directory));
    this.count("edits in a submodule found withheld");
  }
}
