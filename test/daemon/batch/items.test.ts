import assert from "node:assert/strict";
import { test } from "node:test";
import { readItems } from "../../../daemon/batch/items.ts";
import { Mistakes } from "../../../daemon/batch/mistake.ts";

const items = (text, defaults = {}) => readItems(text, defaults, "/notes", new Mistakes("tasks.md"));
const read = async (text, defaults) =>
  (await items(text, defaults))
    .filter(({ ticked }) => !ticked)
    .map(({ brief, options }) => ({ brief, ...JSON.parse(JSON.stringify({ ...options, attach: undefined })) }));

const TASKS = [
  { brief: "Réparer le café\n\nIt leaks.", project: "/app", check: ["make test", "make lint"] },
  { brief: "Ship it", project: "/notes/site", after: "Réparer le café" },
];
const CLEAN = `## Réparer le café
project: /app
check: make test
check: make lint

It leaks.

## Ship it
project: site
after: Réparer le café
`;
const LIST = CLEAN.replace(/^(?!##)(?=.)/gm, "  ").replaceAll("##", "-");
const OPTION = /^(\w+): (.*)$/gm;

const FORMS = {
  clean: CLEAN,
  "CRLF and a BOM": `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`,
  "CR alone": CLEAN.replaceAll("\n", "\r"),
  "a title, prose and a list above": `# Tonight\n\nSome words.\n\n- not a task\n\n${CLEAN}`,
  "keys in capitals": CLEAN.replace(/^\w+:/gm, (key) => key.toUpperCase()),
  "bold keys and values in backticks": CLEAN.replace(OPTION, "**$1:** `$2`"),
  "options as bullets": CLEAN.replace(OPTION, "- **$1**: $2"),
  "a space before the colon": CLEAN.replace(OPTION, "$1\u00a0: $2  "),
  "a rule between tasks": CLEAN.replace("\n\n## Ship", "\n---\n## Ship"),
  "a heading that groups tasks": CLEAN.replace("## Ship", "# Later\n\n## Ship"),
  "underlined headings": CLEAN.replace(/^## (.*)/gm, "$1\n-----"),
  "a no-break space after ##": CLEAN.replaceAll("## ", "##\u00a0"),
  "ticked and struck headings": `## [x] Old\nproject: a\nproject: b\n## ~~Older~~\n${CLEAN.replaceAll("## ", "## [ ] ")}`,
  "a task in a comment": `<!--\n## Not yet\n-->\n${CLEAN}`,
  "a coloured heading": CLEAN.replace("## Ship it", "\x1b[1m## Ship it\x1b[0m"),
  "a list": `Tonight\n-------\n\n${LIST}`,
  "a list indented by tabs": LIST.replace(/^ {2}/gm, "\t"),
  "a list with boxes": `* [X] Old\n${LIST.replace(/^-/gm, "* [ ]")}* [ ]\n`,
  "a numbered list": LIST.replace(/^ {2}/gm, "   ").replace(/^-/gm, "1."),
  "a word processor's bullets": LIST.replace(/^- /gm, "•\t"),
};

for (const [name, text] of Object.entries(FORMS)) {
  test(`a task file gives the same tasks with ${name}`, async () => assert.deepEqual(await read(text), TASKS));
}

test("code, quotes and lines that only introduce prose are neither tasks nor options", async () => {
  const body =
    "```md\n## Inner\ncheck: no\n```\n\n> agent: quoted\n\nAfter:\n\n    project: indented\n\n### Details\n- one";
  assert.deepEqual(await read(`## Outer\n${body}`), [{ brief: `Outer\n\n${body}` }]);
});

test("a task's options lie over those at the top of the file, and those over the command's", async () => {
  const text =
    "---\ntitle: Night\nagent: top\ncheck: make\n---\n## A\n## B\nagent: own\ncheck: none\nAllow test changes: yes";
  assert.deepEqual(await read(text, { agent: "given", judge: "j", noCheck: true }), [
    { brief: "A", agent: "top", judge: "j", check: ["make"] },
    { brief: "B", agent: "own", judge: "j", noCheck: true, allowTestChanges: true },
  ]);
});

test("options below a # heading hold for the tasks of its group", async () => {
  for (const mark of ["##", "-"]) {
    const text = `# App\nproject: /app\n${mark} A\n\n# Site\nOur pages.\nproject: /site\n${mark} B\n${mark} C`;
    assert.deepEqual(await read(text), [
      { brief: "A", project: "/app" },
      { brief: "B", project: "/site" },
      { brief: "C", project: "/site" },
    ]);
  }
});

test("a command keeps quotes of its own", async () => {
  assert.deepEqual((await read('- A\n  check: "a b" && "c"'))[0].check, ['"a b" && "c"']);
});

test("what would silently lose a task or an option is refused with its line", async () => {
  const cases = {
    "## A\n\n##B": /line 3: A heading needs a space/,
    "## A\n```\ncode\n## B": /line 2: This code block is never closed/,
    "## A\n<details>x</details>\n## B": /line 3: This heading is part of the HTML/,
    "## A\n<!-- note\n\n## B": /line 4: This heading is part of the HTML/,
    "## A\nagent: a\nAgent: b": /line 3: "Agent" was already set on line 2/,
    "## A\nno-check: maybe": /line 2: "no-check" cannot be "maybe"/,
    "- A\n\nproject: /x\n- B": /line 3: This option stands outside the list/,
    "## A\nB\0": /line 2: It holds a NUL/,
    "##\nWords": /line 1: This task has no title/,
    ["- A\n".repeat(2001)]: /line 2001: A file may hold 2000 tasks/,
  };
  for (const [text, message] of Object.entries(cases)) await assert.rejects(items(text), message);
});

test("a key that is nearly an option gets a warning", async () => {
  const [{ doubts }] = await items("## A\nprojcet: /app\nNote: fine");
  assert.deepEqual(doubts, ['Line 2: "projcet:" is no option, so it is read as text. Did you mean "project:"?']);
});
