import { cpus } from "node:os";
import { git } from "../support/scratch.ts";
import { backlog, restacking } from "./backlog.ts";
import { batch } from "./batch.ts";
import { board } from "./board.ts";
import { confining } from "./confining.ts";
import { deciding, load } from "./deciding.ts";
import { dispatch, throughput } from "./dispatch.ts";
import { landing } from "./landing.ts";
import { listing } from "./listing.ts";
import { mcp } from "./mcp.ts";
import { morning } from "./morning.ts";
import { pueueVersion } from "./pueue.ts";
import { benchmarkRepositories } from "./repositories.ts";
import { checkpoints, rounds } from "./turn.ts";
import { watching } from "./watching.ts";

const sections = {
  dispatch,
  throughput,
  repositories: benchmarkRepositories,
  listing,
  watching,
  confining,
  checkpoints,
  rounds,
  deciding,
  load,
  batch,
  landing,
  morning,
  backlog,
  restacking,
  mcp,
  board,
};
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sections);
if (!chosen.every((name) => name in sections)) {
  console.error(`Usage: npm run bench -- [${Object.keys(sections).join("] [")}]`);
  process.exit(2);
}

const peer = pueueVersion ?? "no pueue on PATH, so nothing is compared with it";
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}, ${git(".", "--version")}, ${peer}`);
for (const name of chosen) {
  console.log(`\n${name}`);
  const cleanups = [];
  try {
    await sections[name]({ after: (cleanup) => cleanups.push(cleanup) });
  } finally {
    for (const cleanup of cleanups) await cleanup();
  }
}
