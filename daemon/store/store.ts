import { Database } from "./database.ts";
import { Days } from "./days.ts";
import { Events } from "./events.ts";
import { History } from "./history.ts";
import { Holds } from "./holds.ts";
import { Messages } from "./messages.ts";
import { Points } from "./points.ts";
import { Projects } from "./projects.ts";
import { Runs } from "./runs.ts";
import { Tasks } from "./tasks.ts";
import { Threads } from "./threads.ts";
import { Turns } from "./turns.ts";
import { Waste } from "./waste.ts";

/** Everything that xone remembers. Change it only inside `write` or `defer`, or no watcher hears of the change. */
export class Store extends Database {
  readonly projects = new Projects(this);
  readonly tasks = new Tasks(this);
  readonly history = new History(this);
  readonly turns = new Turns(this);
  readonly points = new Points(this);
  readonly messages = new Messages(this);
  readonly threads = new Threads(this);
  readonly holds = new Holds(this);
  readonly days = new Days(this);
  readonly runs = new Runs(this);
  readonly waste = new Waste(this);
  readonly events = new Events(this);
}
