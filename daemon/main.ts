import { setTimeout as delay } from "node:timers/promises";
import { EXIT_LOCK_HELD, messageOf, Refusal } from "../shared/errors.ts";
import { version } from "../shared/version.ts";
import { secretsOf } from "./agents/agents.ts";
import { Inbox } from "./batch/inbox.ts";
import { LiveConfig } from "./config/reload.ts";
import { openHome } from "./home.ts";
import { Landing } from "./landing/landing.ts";
import { openLog } from "./log.ts";
import { Notices } from "./notices/notices.ts";
import { StayAwake } from "./process/awake.ts";
import { endAllChildren, inheritProcesses } from "./process/leftovers.ts";
import { Queue } from "./queue/queue.ts";
import { RpcServer } from "./rpc/server.ts";
import { Watchers } from "./rpc/watchers.ts";
import { updateDiskReserve } from "./runner/disk-reserve.ts";
import { Runner } from "./runner/runner.ts";
import { Schedules } from "./schedule/schedules.ts";
import { LockHeld, takeLock } from "./store/lock.ts";
import { Store } from "./store/store.ts";

const USAGE = `Usage: xoned [--version]

Runs the xone daemon in the foreground and logs to stderr.
xonectl starts it when it needs one.
XONE_HOME puts its config and state in one folder.`;

/** Recovery goes on past this, while the daemon serves. */
const RECOVERY_MS = 5000;
/** What is not committed by then is committed by the next start. */
const SHUTDOWN_MS = 25_000;

async function serve(): Promise<void> {
  const paths = openHome();
  let secrets: string[] = [];
  const log = openLog(paths.log, () => secrets);
  updateDiskReserve(paths.state);
  const releaseLock = await takeLock(paths);
  const { promise: asked, resolve: shutDown } = Promise.withResolvers<void>();
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => shutDown());
  process.chdir(paths.state);

  const leftovers = await inheritProcesses(paths.state);
  const config = new LiveConfig(paths, log);
  secrets = secretsOf(config.current);
  const store = new Store(paths.store);
  const queue = new Queue(store, config, paths);
  const runner = new Runner({ store, queue, config, paths, log });
  const parts = { store, queue, runner, config, paths, log };
  const landing = new Landing(parts);
  const schedules = new Schedules(parts);
  const duties = [new Notices(parts), landing, schedules, new Inbox(parts)];
  const watchers = new Watchers(store, queue);
  const startedAt = new Date().toISOString();
  const server = new RpcServer({ ...parts, landing, schedules, watchers, startedAt, shutDown });
  const awake = new StayAwake(() => queue.slots.size > 0 && store.tasks.counts().running > 0, log);
  if (process.env.XONE_ALLOW_SLEEP !== "1") store.on("task", awake.look).on("conditions", awake.look);

  const recovered = Promise.race([runner.recover(), delay(RECOVERY_MS, null, { ref: false })]);
  await Promise.all([recovered, queue.checkSandbox()]);
  await server.listen();
  config.watch(async () => {
    secrets = secretsOf(config.current);
    await queue.checkSandbox();
    runner.holds.configChanged();
    queue.conditionsChanged();
  });
  for (const duty of duties) duty.start();
  runner.start();
  log.info({ version, pid: process.pid, leftovers }, "serving");

  await asked;
  log.info("shutting down");
  await Promise.race([Promise.all([...duties.map((duty) => duty.close()), runner.shutDown()]), delay(SHUTDOWN_MS)]);
  await Promise.all([endAllChildren(), config.close()]);
  server.stopListening();
  store.close();
  releaseLock();
  await server.closeConnections();
}

const [option] = process.argv.slice(2);
if (option !== undefined) {
  const known = ["--version", "--help", "-h"].includes(option);
  (known ? console.log : console.error)(option === "--version" ? version : USAGE);
  process.exit(known ? 0 : 2);
}

// Exiting releases the lock, however far the start had come.
serve().then(
  () => process.exit(0),
  (error) => {
    console.error(`xoned: ${messageOf(error)}${error instanceof Refusal ? `\n${error.next}` : ""}`);
    process.exit(error instanceof LockHeld ? EXIT_LOCK_HELD : 1);
  },
);
