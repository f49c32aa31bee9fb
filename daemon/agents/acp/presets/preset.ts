import type { Usage } from "../../../../shared/task.ts";
import type { OwnFiles } from "../../../process/site.ts";
import type { TurnContext } from "../../agent.ts";
import type { ReportedUsage, Update } from "../wire.ts";

/** One of the programs that xone knows by name. */
export interface Preset extends Dialect {
  title: string;
  /** The program that speaks ACP, and its arguments. */
  command: string[];
  /** The npm package that has that program, at the version that the interop suite runs. */
  package: string;
  /** The program that a person who uses this agent already has. */
  tool: string;
  /** What the person runs to log in. */
  login: string;
  /** The same, where `package` does not bring `tool` along. */
  adapterLogin?: string;
  /** The variables that it reads a key from. A key of any other name goes in the first. */
  keyVariables: string[];
  prepare(occasion: Occasion): Promise<Preparation>;
}

/** Where a program departs from the protocol, or says more than the protocol can. */
export interface Dialect {
  /** It continues a thread in another folder than the one it began in, with no `moveScript`. */
  movesThreads?: boolean;
  /** It drops the images of a prompt that has a link, though it shows one that is linked, and it decodes no link. */
  rawLinksOnly?: boolean;
  /** It ends a turn normally, but without a word, when the model's reply was broken. */
  failsInSilence?: boolean;
  /** Whether an update says that the prompt failed, however it will end. The agent's last words are then the error. */
  marksFailure?(update: Update): boolean;
  /** The error, if an update or a line of stderr says that a request failed and will be tried again. */
  retryInUpdate?(update: Update): string | undefined;
  retryInLog?(line: string): string | undefined;
  usage?(reported: ReportedUsage): Usage;
}

export interface Occasion {
  role: TurnContext["role"];
  /** xone's sandbox is around the program. */
  confined: boolean;
  hasKey: boolean;
  /** The top of the workspace, and the folder that holds every workspace. */
  root: string;
  workspaces: string;
  home: string;
  /** The site's environment and the config's. */
  env: Record<string, string>;
}

export interface Preparation {
  /** The config's `env` overrides these. */
  env: Record<string, string>;
  own: OwnFiles;
  /** Session modes, best first. If the agent has none of them, it keeps its own. */
  modes: string[];
  /** A shell script that moves the thread $1 to the folder $2, or fails. $3 is the agent's program. */
  moveScript?: string;
  /** The `_meta` of the request that opens a session. */
  meta?: Record<string, unknown>;
}
