import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { program } from "../../client/cli/program.ts";
import { play } from "../support/play.ts";
import { repository, scratch } from "../support/scratch.ts";
import { makeXone, run, XONECTL } from "../support/xone.ts";

const bin = scratch();
writeFileSync(join(bin, "xonectl"), `#!/bin/sh\nexec "${process.execPath}" "${XONECTL}" "$@"\n`, { mode: 0o755 });

/** For each shell, code that prints what it offers at the end of the line in $LINE. zsh completes only on a terminal. */
const DRIVERS = {
  bash: `eval "$(xonectl completion bash)"
    read -ra COMP_WORDS <<< "$LINE"; [[ $LINE = *" " ]] && COMP_WORDS+=("")
    COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _xonectl xonectl "\${COMP_WORDS[COMP_CWORD]}"
    printf '%s\\n' "\${COMPREPLY[@]}"`,
  zsh: `zmodload zsh/zpty; zpty inner zsh -f -i
    zpty -w inner 'autoload compinit; compinit -D -u; source <(xonectl completion zsh); all() { _main_complete; compstate[insert]=all }; zle -C all complete-word all; bindkey "^I" all'
    zpty -w inner "$LINE"$'\\t\\C-e >&3; exit\\C-aexec 3>offered; print -l '
    while zpty -r inner > /dev/null; do :; done; typed=(\${=LINE% *}); tail -n +$(($#typed + 1)) offered`,
  fish: "xonectl completion fish | source; complete -C $LINE | cut -f1",
};

const words = async (xone, ...typed) => {
  const { stdout, stderr, code } = await xone.cli(["completion", "bash", "--", ...typed]);
  assert.deepEqual([code, stderr], [0, ""]);
  return stdout.match(/^[^\t\n]+/gm) ?? [];
};

test("completion offers every verb, a verb's own options and choices, and starts no daemon for ids", async (t) => {
  const xone = makeXone(t);
  assert.deepEqual(await words(xone, ""), [...program.commands.map((verb) => verb.name()), "help"]);
  assert.deepEqual(await words(xone, "diff", "7", "--n"), ["--new", "--no-pager"]);
  assert.deepEqual(await words(xone, "completion", "z"), ["zsh"]);
  assert.deepEqual(await words(xone, "add", "--attach", ""), [":files"]);
  assert.deepEqual(await words(xone, "add", "--file", "t"), [":files"]);
  assert.deepEqual(await words(xone, "ls", "-p", "x"), [":folders"]);
  assert.deepEqual(await words(xone, "show", ""), []);
  assert.ok(!existsSync(xone.store));
});

test("completion offers the ids that suit the verb", async (t) => {
  const xone = await play(t);
  const folder = repository();
  await xone.call("queue.pause");
  for (const title of ["One: $(touch ran) `touch ran`", "Two", "Three"]) await xone.add(folder, title);
  await xone.call("task.discard", { id: 3 });
  assert.deepEqual(await words(xone, "restore", ""), ["3"]);
  assert.deepEqual(await words(xone, "feedback", "2,1"), ["2,1"]);
  assert.deepEqual(await words(xone, "add", "--after=2"), ["--after=2"]);
  assert.deepEqual(await words(xone, "show", "1", ""), []);

  for (const [shell, driver] of Object.entries(DRIVERS)) {
    const skip = spawnSync(shell, ["-c", ":"]).error && `${shell} is not installed`;
    await t.test(`in ${shell}, where a title stays text`, { skip, timeout: 30_000 }, async () => {
      const cwd = scratch();
      const offered = async (LINE) => {
        const env = { ...xone.env, PATH: `${bin}:${xone.env.PATH}`, TERM: "xterm", LINE };
        return (await run([shell, "-c", driver], { cwd, env })).stdout.trim().split("\n").sort();
      };
      assert.deepEqual(await offered("xonectl show "), ["1", "2"]);
      assert.deepEqual(await offered("xonectl stat"), ["stats", "status"]);
      assert.ok(!existsSync(join(cwd, "ran")));
    });
  }
});
