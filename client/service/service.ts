import { execFile } from "node:child_process";
import { Refusal } from "../../shared/errors.ts";

/** What a service runs. It holds no secret: a service's file, and its environment, can be read by other programs. */
export interface Job {
  command: string[];
  env: Record<string, string>;
  log: string;
}

export interface Standing {
  /** Null while no daemon of the service runs. */
  pid: number | null;
  /** Of the last one that ran. */
  exitCode: number;
}

/** One state folder's service, under systemd or launchd. A method rejects with a `Refusal` if that cannot be asked. */
export interface Service {
  name: string;
  file: string;
  text(job: Job): string;
  /** Has the file read, and run at every login. */
  load(): Promise<void>;
  /** Stops the daemon, and undoes `load`. */
  unload(): Promise<void>;
  /** Does nothing if it runs. */
  start(): Promise<void>;
  standing(): Promise<Standing>;
  /** What the person should know about how long it runs. */
  advice(): Promise<string[]>;
}

/** How long the service's daemon has between SIGTERM and SIGKILL. It promises to exit within 30 s. */
export const STOP_SECONDS = 40;

/** Runs systemctl or the like, and resolves with what it printed. */
export function control([program = "", ...args]: string[], next: string): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(program, args, { timeout: 2 * STOP_SECONDS * 1000 }, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      const cause = error.code === "ENOENT" ? "it is not on PATH" : stderr.trim() || `exit code ${error.code}`;
      reject(new Refusal("service", `${program} failed: ${cause.replace(/\.$/, "")}.`, next));
    });
  });
}
