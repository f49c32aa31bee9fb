import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { program } from "../../client/cli/program.ts";
import { makeXone } from "../support/xone.ts";
import { json } from "./run.ts";

const verbs = program.commands;

test("the reference lists every verb with its arguments and options, and nothing else", () => {
  const page = readFileSync(new URL("../../docs/cli.md", import.meta.url), "utf8");
  const rows = [...page.matchAll(/^\| `xonectl (\w+)([^`]*)` \|[^|]*\|([^|]*)\|$/gm)];
  const documented = rows.map(([, name, args, options]) => [
    name,
    args.trim(),
    options.match(/--[a-z-]+/g)?.sort() ?? [],
  ]);
  const actual = verbs.map((verb) => [
    verb.name(),
    verb.usage().replace("[options]", "").trim(),
    verb.options.flatMap(({ long }) => (long === "--json" ? [] : long)).sort(),
  ]);
  assert.deepEqual(documented, actual);
});

test("every verb takes --json, and its help fits 80 columns and has examples that use its own options", () => {
  for (const verb of verbs) {
    let help = "";
    verb.configureOutput({ getOutHelpWidth: () => 80, writeOut: (text) => (help += text) }).outputHelp();
    assert.match(help, /^ +--json /m);
    assert.doesNotMatch(help, /^.{81}/m);
    const examples = help.split("\nExamples:\n")[1];
    assert.match(examples, new RegExp(`xonectl ${verb.name()}`));
    const known = verb.options.map(({ long }) => long);
    for (const flag of examples.replace(/".*?"/g, "").match(/--[a-z-]+/g) ?? []) assert.ok(known.includes(flag), flag);
  }
});

test("a usage error exits with 2, names the cause and the next step, and starts no daemon", async (t) => {
  const xone = makeXone(t);
  const mistakes = [
    [["shw"], /Unknown verb 'shw'\. Did you mean show\?/],
    [["show"], /Missing required argument 'id'/],
    [["show", "seven"], /id is a number/],
    [["ls", "--state", "failed"], /The states are queued/],
    [["add", "fix", "the", "bug"], /Put quotes/],
    [["add", "- fix the bug"], /Put -- before/],
    [["add"], /no brief/],
    [["add", "x", "--check", "true", "--no-check"], /cannot be used with/],
    [["move", "1", "--first", "--last"], /Give one of/],
    [["wait"], /ids or --all/],
  ];
  for (const [args, cause] of mistakes) {
    const { code, stdout, stderr } = await xone.cli(args);
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, /^Error: .+\nNext: .+\n$/);
    assert.match(stderr, cause);
  }
  assert.equal(existsSync(join(xone.home, "xoned.log")), false);
});

test("with --json a usage error is JSON too, wherever the flag stands", async (t) => {
  const xone = makeXone(t);
  const error = { code: "usage", message: "Unknown option '--nope'.", next: "xonectl ls --help" };
  assert.deepEqual(await json(xone, ["ls", "--nope"]), { error });
  assert.deepEqual(JSON.parse((await xone.cli(["--json", "ls", "--nope"])).stdout), { error });
});

test("help and the version are not errors", async (t) => {
  const xone = makeXone(t);
  for (const [args, expected] of [
    [[], /^Queue:\n +add /m],
    [["help", "add"], /^Usage: xonectl add/],
    [["--version"], /^\d+\.\d+\.\d+\n$/],
  ]) {
    const { code, stdout } = await xone.cli(args);
    assert.equal(code, 0);
    assert.match(stdout, expected);
  }
});
