import assert from "node:assert/strict";

const PLOTS = ["plain", "plain", "cut", "repair", "repair", "withhold", "question"];
const UNDER_WAY = ["queued", "running"];

/** A task that waits behind a parked one is not. */
export const isUnderWay = ({ state, waiting }) => UNDER_WAY.includes(state) && !waiting?.needsPerson;

/** Sends commands as a busy person would, and remembers what the daemon acknowledged. */
export class Workload {
  /**
   * By id: `{ brief, agent, feedback, state, landed, reopens }`. `state` is one that only a command of ours can end, or
   * null. `landed` is null while it is not known. With `reopens`, a predecessor or a landing may end `done` too.
   */
  acknowledged = new Map();
  /** The titles of each batch that was sent, acknowledged or not. */
  batches = [];
  counts = {};
  #serial = 0;
  /** A `land` or an `undo`, which goes on beside the other commands. */
  #landing = null;
  #fault = null;

  constructor(xone, projects, random) {
    Object.assign(this, { xone, projects, random });
  }

  /** One command. Rejects if the daemon dies meanwhile, and then promises nothing about that command. */
  async step(wantsLanding) {
    const { xone, random } = this;
    const tasks = (await xone.call("task.list", { all: true })).filter(({ id }) => this.acknowledged.has(id));
    const among = (...states) => random.pick(tasks.filter(({ state, landed }) => states.includes(state) && !landed));
    // While a kill waits for a step of a landing, there must be something to land.
    if (wantsLanding || random.next() < 0.15) this.#landOrUndo(tasks);
    if (wantsLanding && !this.#landing && among("parked")) return this.#command("accept", among("parked").id);
    if (tasks.filter(isUnderWay).length < 3) return random.next() < 0.15 ? this.#addBatch() : this.#add(tasks);
    if (wantsLanding) return;
    const [verb, task, params] = random.pick([
      ["feedback", among("running")],
      ["feedback", among("queued", "parked", "done")],
      ["stop", among(...UNDER_WAY)],
      ["discard", among(...UNDER_WAY, "parked")],
      ["restore", among("discarded")],
      ["retry", among("parked")],
      ["rewind", among("done", "parked"), { to: 0 }],
      ["accept", among("parked")],
      [],
    ]);
    if (task) await this.#command(verb, task.id, params);
  }

  /** Waits for the landing that is under way, and throws if one has gone wrong. */
  async settle() {
    await this.#landing;
    if (this.#fault) throw this.#fault;
  }

  #brief() {
    return `Task ${++this.#serial}. Do: ${this.random.next() < 0.02 ? "cling" : this.random.pick(PLOTS)}`;
  }

  #choices() {
    return { project: this.random.pick(this.projects), agent: this.random.pick(["program", "model"]), onto: "main" };
  }

  #note({ id, brief, agent, after }) {
    this.acknowledged.set(id, { brief, agent, feedback: [], state: null, landed: false, reopens: after !== null });
  }

  async #add(tasks) {
    const recent = tasks.filter(({ state }) => state !== "discarded").slice(-8);
    const after = this.random.next() < 0.3 ? this.random.pick(recent)?.id : undefined;
    this.#note(await this.xone.call("task.add", { ...this.#choices(), brief: this.#brief(), after }));
    this.#count(after ? "add --after" : "add");
  }

  async #addBatch() {
    const titles = ["First", "Second", "Third"].map((word) => `${word} of batch ${this.batches.length}`);
    const section = (title, n) => `## ${title}\n${n === 1 ? `after: ${titles[0]}\n` : ""}\n${this.#brief()}\n`;
    this.batches.push(titles);
    const { tasks } = await this.xone.call("batch.add", { ...this.#choices(), text: titles.map(section).join("\n") });
    for (const task of tasks) this.#note(task);
    this.#count("add --file");
  }

  #landOrUndo(tasks) {
    const { random } = this;
    const done = tasks.filter(({ state, landed }) => state === "done" && !landed);
    const undone = random.next() < 0.3 || done.length === 0 ? random.pick(tasks.filter(({ landed }) => landed)) : null;
    if (this.#landing || (!undone && done.length === 0)) return;
    // By name, an accepted task would land with its check failing.
    const named = random.next() < 0.6 && random.pick(done.filter(({ caveats }) => caveats[0]?.code !== "accepted"));
    this.#landing = (undone ? this.#undo(undone.id) : this.#land(named ? { ids: [named.id] } : { all: true }))
      .catch((error) => {
        const isExpected = error.data?.code === "illegal-state" || /would fail without it/.test(error.message);
        if (error instanceof assert.AssertionError || (error.data && !isExpected)) this.#fault ??= error;
      })
      .finally(() => {
        this.#landing = null;
      });
  }

  async #land(params) {
    // A landing takes predecessors too, and tasks that are done by the time that it arrives.
    for (const known of this.acknowledged.values())
      Object.assign(known, { reopens: true, landed: known.landed || null });
    const { landed, left } = await this.xone.call("task.land", params);
    for (const { code, message } of left) assert.ok(["fails", "after", "changed"].includes(code), message);
    for (const { id } of landed) Object.assign(this.acknowledged.get(id) ?? {}, { landed: true });
    this.#count("landed task", landed.length);
  }

  async #undo(id) {
    const known = Object.assign(this.acknowledged.get(id), { state: null, landed: null });
    await this.xone.call("task.undo", { id });
    known.landed = false;
    this.#count("undo");
  }

  async #command(verb, id, params = {}) {
    const known = this.acknowledged.get(id);
    const text = `Note number ${++this.#serial}.`;
    known.state = null;
    try {
      const { state } = await this.xone.call(`task.${verb}`, { id, ...params, ...(verb === "feedback" && { text }) });
      if (verb === "feedback") known.feedback.push(text);
      if (!UNDER_WAY.includes(state)) known.state = state;
      this.#count(verb);
    } catch (error) {
      // The task may have moved on since it was listed.
      if (!["illegal-state", "not-found", "invalid"].includes(error.data?.code)) throw error;
    }
  }

  #count(verb, by = 1) {
    this.counts[verb] = (this.counts[verb] ?? 0) + by;
  }
}
