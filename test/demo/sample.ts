import { broken, call, say, together } from "../support/model.ts";
import { git, repository } from "../support/scratch.ts";

/** A repository in which the person has told git who they are, as landing needs. */
export function ownRepository(files) {
  const project = repository(files);
  git(project, "config", "user.name", "Test");
  git(project, "config", "user.email", "test@example.com");
  return project;
}

/** A project that needs nothing but Node. */
export const FILES = {
  "README.md": "# slug\n\nTurns a title into the last part of its address.\n",
  "package.json": '{ "name": "slug", "private": true, "type": "module" }\n',
  "xone.toml": 'checks = ["node --test --test-reporter=spec"]\n',
  "slug.js": `export function slug(title) {
  return title
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "");
}
`,
  "slug.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { slug } from "./slug.js";

test("words are joined by dashes", () => {
  assert.equal(slug("Hello, World!"), "hello-world");
});
`,
};

export const FIX = 'Keep accented letters in slugs: "Crème Brûlée" should give creme-brulee. Add a test.';
export const ASK = "Limit slugs to the length that I chose yesterday. It is not in the repository, so do not guess it.";

const NEW_TEST = `test("accented letters lose only their accents", () => {
  assert.equal(slug("Crème Brûlée"), "creme-brulee");
});

test("words`;

const insertAfter = (old, line) => call("edit", { path: "slug.js", old, new: `${old}\n    ${line}` });

/** What the scripted model answers, request by request. */
export const SCRIPT = [
  // The first turn adds the test, and is cut.
  together(say("I will start with the code."), call("read", { path: "slug.js" })),
  together(say("First the test."), call("edit", { path: "slug.test.js", old: 'test("words', new: NEW_TEST })),
  broken(say("Now the fix. An accented letter can be taken apart into a plain letter and its accent, and so the")),
  // The second makes half of the fix, and claims too much.
  together(
    say("The test is still there, so I go on with the fix."),
    insertAfter(".toLowerCase()", '.normalize("NFD")'),
  ),
  say("Accented letters are now handled."),
  // The third repairs what the check found.
  together(
    say("The check is right: each accent became a dash. The accents have to go first."),
    insertAfter('.normalize("NFD")', '.replace(/\\p{M}/gu, "")'),
  ),
  call("bash", { command: `node -e 'import("./slug.js").then((m) => console.log(m.slug("Crème Brûlée")))'` }),
  say("slug() now splits letters from their accents and drops the accents. A new test covers it."),
  // The second task.
  together(say("I will check that the length is not written down."), call("grep", { pattern: "length|limit|max" })),
  say("Nothing in the project names a length.\n\nQUESTION: How many characters may a slug have?"),
];

/** Its answer to whatever the person goes on to ask from the board. */
export const UNSCRIPTED = say(
  "QUESTION: My script ends here. Will you try a real agent? `npm run demo -- --agent NAME`",
);
