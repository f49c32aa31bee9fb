import { messageOf } from "../../shared/errors.ts";
import { copyIndex } from "../git/checkout.ts";
import { commitMessage } from "../git/commit.ts";
import { commitOn } from "../git/point.ts";
import { MOUNTS } from "../process/sandbox/survey.ts";
import type { Site } from "../process/site.ts";
import { type AgentIndex, syncAgentIndex } from "../workspace/agent-git.ts";
import { snapshot } from "../workspace/snapshot.ts";
import { getGitDirVersion, type Workspace } from "../workspace/workspace.ts";
import type { Attempt } from "./ports.ts";
import { siteOf, type Work } from "./work.ts";

const INTERVAL_MS = 30_000;

/** Saves a turn's files as it goes: when the agent asks, and on a timer for agents that cannot. */
export class Checkpoints {
  #count = 0;
  #commit: string;
  #hasIndex = false;
  /** The agent's index as of `#agentIndexVersion`. Null while the agent has not written it. */
  #agentIndex: AgentIndex | null = null;
  #agentIndexVersion: string;
  #last = Promise.resolve();
  #complained = false;
  readonly #site: Site;
  readonly #timer = setInterval(() => this.take(), INTERVAL_MS);
  readonly #attempt: Attempt;
  readonly #work: Work;
  readonly #workspace: Workspace;
  readonly #turn: number;
  readonly #onChange: () => void;

  constructor(attempt: Attempt, work: Work, workspace: Workspace, turn: number, onChange: () => void) {
    this.#attempt = attempt;
    this.#work = work;
    this.#workspace = workspace;
    this.#turn = turn;
    this.#onChange = onChange;
    this.#commit = work.line.head;
    this.#agentIndexVersion = getGitDirVersion(workspace.root).index;
    this.#site = siteOf(attempt, work, workspace);
  }

  /** Never rejects: the turn's own commit is what counts, and it reports its own failure. */
  take(still = false): Promise<void> {
    this.#timer.refresh();
    this.#last = this.#last
      .then(() => this.#save(still))
      .catch((error) => {
        const text = `A checkpoint failed: ${this.#attempt.scrub(messageOf(error))}`;
        if (!this.#complained) this.#attempt.journal.emit({ type: "notice", text });
        this.#complained = true;
      });
    return this.#last;
  }

  close(): Promise<void> {
    clearInterval(this.#timer);
    return this.#last;
  }

  async #save(still: boolean): Promise<void> {
    const { project, line } = this.#work;
    const { repository } = project;
    // An index of its own, so that the turn's commit holds nothing that came and went, or became ignored.
    const checkout = {
      ...this.#workspace.checkout(repository, "checkpoint-index"),
      // Only bubblewrap makes sure that a command which has ended has left no process.
      busy: still && MOUNTS ? undefined : this.#site,
    };
    if (!this.#hasIndex) await copyIndex(this.#workspace.checkout(repository).index, checkout.index);
    const agentIndexVersion = getGitDirVersion(checkout.root).index;
    if (agentIndexVersion !== this.#agentIndexVersion) {
      this.#agentIndex = await syncAgentIndex(this.#site, checkout, this.#workspace.contents.copied);
    }
    const { tree } = await snapshot(this.#workspace, checkout, line.base, this.#agentIndex?.sparsePaths);
    [this.#hasIndex, this.#agentIndexVersion] = [true, agentIndexVersion];

    const name = `${this.#turn}.${this.#count + 1}`;
    const message = commitMessage(`Checkpoint ${name}`, { Task: line.id, Turn: this.#turn });
    const content = { tree, parent: this.#commit, message };
    const { commit, changes } = await commitOn(repository, content, line.branch, `checkpoints-${this.#turn}`);
    if (!commit) return;
    await this.#attempt.journal.addCheckpoint(name, commit, changes);
    this.#count++;
    this.#commit = commit;
    this.#onChange();
  }
}
