import { checks, script } from "../../support/play.ts";
import { repository } from "../../support/scratch.ts";

/** Prints TAP as a runner would, at a fraction of the cost. `expect NAME ACTUAL WANTED` is one test. */
const HARNESS = `echo "TAP version 13"
expect() { if [ "$2" = "$3" ]; then echo "ok - $1"; else echo "not ok - $1"; failed=1; fi; }
skip() { echo "ok - $1 # SKIP"; }
. ./lib.sh
for file in tests/*.sh; do . ./$file; done
exit \${failed:-0}
`;

/** A project with two passing tests. Its check calls `note` at each run. */
export const sample = (files = {}, note = "true") =>
  repository({
    "xone.toml": checks(`${note}; sh run.sh`),
    "run.sh": HARNESS,
    "lib.sh": "one=1\ntwo=2\n",
    "tests/numbers.sh": 'expect one "$one" 1\nexpect two "$two" 2\n',
    ...files,
  });

/** Shell code that replaces text in a file. */
export const replace = (file, from, to) => `sed 's/${from}/${to}/' ${file} > next && mv next ${file}`;

/** A brief whose steps run in the first turn only. */
export const once = (...steps) =>
  script(`if [ $XONE_TURN = 1 ]; then ${steps.join("; ")}; else echo It has to be so.; fi`);

export const BREAK = replace("lib.sh", "two=2", "two=3");
