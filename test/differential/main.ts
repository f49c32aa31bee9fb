import { dirname } from "node:path";
import { test } from "node:test";
import { parseArgs } from "node:util";
import { play } from "../support/play.ts";
import { createRandom } from "../support/random.ts";
import { noSandbox, playConfined } from "../support/sandbox.ts";
import { commit, git, repository, writeFiles } from "../support/scratch.ts";
import { shell } from "../support/xone.ts";
import { cloneRepository, createUpstream } from "./oracle.ts";
import { Sequence } from "./sequence.ts";

/** Each batch has a daemon and a state directory of its own. */
const BATCH_SIZE = 10;

const { values } = parseArgs({
  options: { sequences: { type: "string", default: "40" }, seed: { type: "string", default: "0" } },
});
const [sequenceCount, firstSeed] = [Number(values.sequences), Number(values.seed)];

/** The agent runs the script that the test has left for its task, once. Any other turn, such as a merge, does nothing. */
const createAgentCommand = (directory) =>
  `script=${directory}/task-$XONE_TASK; [ -e $script ] || exit 0; mv $script $script.turn-$XONE_TURN; . $script.turn-$XONE_TURN`;

/** Returns a user's checkout to copy for each sequence. With `hasSubmodule`, `lib` is at the second of two commits. */
function createTemplate(hasSubmodule) {
  const library = hasSubmodule ? repository() : undefined;
  if (library) {
    git(library, "tag", "v1");
    commit(library, { version: "2" });
  }
  const checkout = cloneRepository(createUpstream(library), "origin/main", "main", library);
  git(checkout, "repack", "-qad");
  writeFiles(checkout, { "local.cfg": "good\n", ".git/objects/info/alternates": "" });
  return { checkout, library };
}

/** Starts a daemon for the batch of `seed`. Every other batch runs in the sandbox. */
async function startBatch(t, seed, libraryPath) {
  const isSandboxed = Math.floor(seed / BATCH_SIZE) % 2 === 1;
  const xone = await (isSandboxed ? playConfined : play)(t, { repairs: 0, resumes: 0 });
  const scriptDirectory = dirname(xone.cue.file("any"));
  xone.settings.agents.actor = shell(createAgentCommand(scriptDirectory));
  if (isSandboxed) xone.confine({ sandbox_readable: [libraryPath] });
  else xone.configure(xone.settings);
  return { xone, scriptDirectory, nextTaskId: 1 };
}

test(`xone agrees with plain git in ${sequenceCount} random sequences`, { skip: noSandbox }, async (t) => {
  const templates = [createTemplate(false), createTemplate(true)];
  const counts = new Map();
  let batch = null;
  for (let seed = firstSeed; seed < firstSeed + sequenceCount; seed++) {
    if (batch && seed % BATCH_SIZE === 0) await batch.xone.kill("SIGTERM");
    if (!batch || seed % BATCH_SIZE === 0) batch = await startBatch(t, seed, templates[1].library);
    await t.test(`seed ${seed}`, async () => {
      const random = createRandom(seed);
      const sequence = new Sequence(
        Object.assign(batch, random.pick([...templates, templates[0]]), { counts }),
        random,
      );
      await sequence.run().catch(async (error) => {
        await batch.xone.kill("SIGTERM");
        batch = null;
        throw new Error(`${sequence.log.join("\n")}\n\n${error.message}`, { cause: error });
      });
    });
  }
  for (const [name, count] of [...counts].sort()) t.diagnostic(`${name}: ${count}`);
});
