import { messageOf, Refusal } from "../../shared/errors.ts";
import type { Schedule } from "../../shared/methods/schedule.ts";
import type { Params } from "../../shared/methods.ts";
import { Intake } from "../queue/intake.ts";
import { titleOf } from "../queue/naming.ts";
import { LOOK_MS } from "../runner/alarm.ts";
import type { Parts } from "../runner/parts.ts";
import { type ScheduleRecord, StoredSchedules } from "../store/schedules.ts";
import { hasEnded } from "../store/sources.ts";

const cron = () => import("./cron.ts");

/** Adds a task whenever a schedule is due. The task and the next due time are one write, so a run happens once. */
export class Schedules {
  readonly #stored: StoredSchedules;
  /** Why a run that is due could not be added. It stays due, so the next daemon finds that out for itself. */
  readonly #faults = new Map<number, NonNullable<Schedule["fault"]> & { retryAt: number }>();
  #timer: NodeJS.Timeout | undefined;
  #looking: Promise<void> = Promise.resolve();
  #closed = false;
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#stored = new StoredSchedules(parts.store);
  }

  start(): void {
    this.#look();
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    await this.#looking;
  }

  /** Refuses one whose task could not be added now. Its branch is fixed here, whatever is checked out later. */
  async add({ cron: written, tz, ...wish }: Params<"schedule.add">): Promise<Schedule> {
    const { firstRun, zoneOf } = await cron();
    const times = { cron: written.trim().replace(/\s+/g, " "), tz: zoneOf(tz) };
    const dueAt = firstRun(times, new Date());
    const { place, fields } = await new Intake(this.#parts).draft(wish);
    const fixed = { ...wish, project: place.project.folder, onto: place.target, brief: fields.brief };
    const record = { ...times, dueAt, wish: fixed, lastTask: null, skipped: 0 };
    const schedule = this.#parts.store.write(() => this.#stored.insert(record));
    this.#look();
    return this.#describe(schedule);
  }

  list(): Schedule[] {
    return this.#stored.all().map((schedule) => this.#describe(schedule));
  }

  remove(id: number): Schedule {
    const schedule = this.#parts.store.write(() => this.#stored.delete(id));
    if (!schedule) throw new Refusal("not-found", `There is no schedule ${id}.`, "xonectl schedule ls");
    this.#faults.delete(id);
    return this.#describe(schedule);
  }

  /** A sentence for each run that could not be added. */
  problems(): string[] {
    return [...this.#faults].map(([id, { message }]) => `Schedule ${id} cannot add its task. ${message}`);
  }

  #describe({ wish, ...schedule }: ScheduleRecord): Schedule {
    const { brief, project, onto: target, title = brief } = wish;
    const fault = this.#faults.get(schedule.id);
    const shown = fault ? { message: fault.message, next: fault.next } : null;
    return { ...schedule, title: titleOf(title), brief, project, target, fault: shown };
  }

  #look(): void {
    this.#looking = this.#looking
      .then(() => this.#runWhatIsDue())
      .catch((error) => {
        this.#parts.log.error({ err: error }, "cannot read the schedules");
        return LOOK_MS;
      })
      .then((wait) => {
        clearTimeout(this.#timer);
        if (wait !== null && !this.#closed) this.#timer = setTimeout(() => this.#look(), Math.min(wait, LOOK_MS));
      });
  }

  /** Resolves with the time until the next run, if there is one. */
  async #runWhatIsDue(): Promise<number | null> {
    const waitOf = ({ id, dueAt }: ScheduleRecord) =>
      dueAt === null ? [] : [Math.max((this.#faults.get(id)?.retryAt ?? Date.parse(dueAt)) - Date.now(), 0)];
    for (const schedule of this.#stored.all()) {
      if (this.#closed) return null;
      if (waitOf(schedule)[0] === 0) await this.#run(schedule).catch((error) => this.#fail(schedule, error));
    }
    const waits = this.#stored.all().flatMap(waitOf);
    return waits.length > 0 ? Math.min(...waits) : null;
  }

  /** The next run counts from now, so all that were missed are made up by this one. */
  async #run(schedule: ScheduleRecord): Promise<void> {
    const { store, config } = this.#parts;
    const { nextRun } = await cron();
    const advance = (change: Partial<ScheduleRecord>) => {
      const next = { ...schedule, ...change, dueAt: nextRun(schedule, new Date()) };
      if (!this.#stored.update(next, schedule.dueAt)) throw new Error("The schedule was removed.");
    };
    const last = store.tasks.link(schedule.lastTask);
    config.refresh();
    if (last && !hasEnded(last)) store.write(() => advance({ skipped: schedule.skipped + 1 }));
    else {
      const source = `schedule ${schedule.id}`;
      await new Intake(this.#parts).add(schedule.wish, source, ({ id }) => advance({ lastTask: id, skipped: 0 }));
    }
    this.#faults.delete(schedule.id);
  }

  #fail({ id, dueAt }: ScheduleRecord, error: unknown): void {
    if (!this.#stored.all().some((schedule) => schedule.id === id)) return;
    const message = messageOf(error);
    if (this.#faults.get(id)?.message !== message)
      this.#parts.log.warn({ schedule: id }, `cannot add a run: ${message}`);
    const next = error instanceof Refusal ? error.next : "The daemon's log has the details.";
    // The longer it has been due, the less often it is tried.
    const wait = Math.min(Math.max(Date.now() - Date.parse(dueAt ?? ""), 1000), LOOK_MS);
    this.#faults.set(id, { message, next, retryAt: Date.now() + wait });
  }
}
