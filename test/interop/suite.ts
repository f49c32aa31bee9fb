import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, test } from "node:test";
import { held, httpError, say, together, verdict } from "../support/model.ts";
import { changed, checks, fileOn, outcomes } from "../support/play.ts";
import { repository, scratch, until, writeFiles } from "../support/scratch.ts";
import { sleeper, stage } from "./stage.ts";
import { SUBJECTS } from "./subjects.ts";

const BRIEF = "The one brief";
const FIRST_WORDS = "First the file.";
const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC";

/** The model is sent its own earlier words, and the brief no second time. */
function assertSameThread({ text }) {
  assert.ok(text.includes(FIRST_WORDS), "The earlier rounds are missing");
  assert.equal(text.split(BRIEF).length - 1, 1);
}

function behaviours(name, subject) {
  const { write, read, run } = subject;
  const begin = together(say(FIRST_WORDS), write("a.txt", "kept\n"));
  const it = (title, body) => test(`${name}: ${title}`, (t) => body((...args) => stage(t, name, ...args)));

  it("writes and runs a command inside the sandbox, and the transcript shows it", async (start) => {
    const command = run("node -v > b.txt; touch ~/escaped; printf printed-%s 42");
    const { model, xone, project, reaches, home } = await start([begin, command, say("All done.")]);
    const task = await reaches((await xone.add(project, BRIEF)).id, "done");
    const events = await xone.events(task.id);

    assert.deepEqual(
      [fileOn(task, "a.txt"), fileOn(task, "b.txt"), changed(task).length],
      ["kept", process.version, 2],
    );
    assert.ok(!existsSync(join(home, "escaped")));
    assert.deepEqual([task.turns[0].intents, task.turns[0].message], [["a.txt"], "All done."]);
    assert.match(events.findLast(({ type }) => type === "tool-result").text, /printed-42/);
    assert.ok(task.usage.input > 0 && task.usage.output > 0);
    const [{ path, body, headers }] = model.requests;
    assert.match(`${path} ${body.model}`, subject.model ?? /scripted/);
    assert.match(JSON.stringify(headers), /dummy-key/);
  });

  it("an attached image reaches the model, and an attached file can be read", async (start) => {
    const folder = scratch();
    writeFiles(folder, { "a dot.png": Buffer.from(PNG, "base64"), "the spéc.txt": "The attached words\n" });
    const open = async () => read((await xone.get(1)).attachments.find(({ name }) => name === "the spéc.txt").path);
    const { model, xone, project, reaches } = await start([open, begin, say("Done.")]);
    const attach = ["a dot.png", "the spéc.txt"].map((name) => join(folder, name));
    await reaches((await xone.add(project, BRIEF, { attach })).id, "done");

    assert.match(JSON.stringify(model.requests[0].body), /image\/png/);
    assert.match(model.requests[1].last, /The attached words/);
  });

  it("a question parks the task, and the answer goes to the same thread", async (start) => {
    const script = [begin, say("I need to know.\nQUESTION: Red or blue?"), write("b.txt", "blue\n"), say("Done.")];
    const { model, xone, project, reaches } = await start(script);
    const { id } = await xone.add(project, BRIEF);
    assert.match((await reaches(id, "question")).reason.message, /Red or blue\?/);
    await xone.call("task.feedback", { id, text: "Make it blue" });

    assert.deepEqual(changed(await reaches(id, "done")), ["a.txt", "b.txt"]);
    assertSameThread(model.requests[2]);
  });

  it("feedback goes to the same thread, during a turn and after it", async (start) => {
    const feedback = (text) => xone.call("task.feedback", { id: 1, text });
    const during = () => feedback("Note alpha").then(() => say("Done."));
    const { model, xone, project, reaches } = await start([begin, during, say("Noted."), say("Noted again.")]);
    await reaches((await xone.add(project, BRIEF)).id, "done");
    await feedback("Note beta");

    assert.deepEqual(outcomes(await reaches(1, "done")), ["completed", "completed"]);
    assertSameThread(model.requests[3]);
    assert.deepEqual(model.requests[3].text.match(/Note (alpha|beta)/g), ["Note alpha", "Note beta"]);
    const said = (await xone.events(1)).flatMap(({ type, text }) => (type === "text" ? text : []));
    assert.equal(said.join(""), `${FIRST_WORDS}Done.Noted.Noted again.`);
  });

  /** A model that begins, and from then on gives `failure` until it is mended. */
  function failing(failure) {
    let [begun, mended] = [false, false];
    const aside = () => (begun && !mended ? failure() : say("OK"));
    const step = () => {
      if (begun) return mended ? say("Done.") : failure();
      begun = true;
      return begin;
    };
    const mend = () => {
      mended = true;
    };
    return { step, aside, mend };
  }

  it("a turn cut by the provider keeps its files and its thread", async (start) => {
    const { step, mend } = failing(() => httpError(400, "Scripted refusal"));
    const { model, xone, project, reaches } = await start(step);
    const parked = await reaches((await xone.add(project, BRIEF)).id, "cut");
    assert.deepEqual([outcomes(parked), changed(parked)], [["error"], ["a.txt"]]);
    assert.match(parked.reason.message, /Scripted refusal/);
    mend();
    await xone.call("task.retry", { id: parked.id });

    await reaches(parked.id, "done");
    assertSameThread(model.requests.at(-1));
  });

  const OUTAGES = [
    ["a usage limit", "usage-limit", subject.limit],
    ["a refused key", "login", () => httpError(401, "Invalid API key")],
  ];
  for (const [what, code, failure] of OUTAGES) {
    it(`${what} holds the task, which then goes on in the same thread`, async (start) => {
      const { step, aside, mend } = failing(failure);
      const { model, xone, project, reaches } = await start(step, { aside });
      const task = await reaches((await xone.add(project, BRIEF)).id, code);
      assert.deepEqual([task.state, changed(task)], ["queued", ["a.txt"]]);
      if (code === "usage-limit" && subject.readsReset) {
        assert.ok(Math.abs(Date.parse(task.waiting.until) - Date.now() - 3_600_000) < 300_000, task.waiting.message);
      }
      mend();
      await xone.call("queue.resume");

      await reaches(task.id, "done");
      assertSameThread(model.requests.at(-1));
    });
  }

  it("stop ends a running command, and keeps the files and the thread", async (start) => {
    const sleep = sleeper();
    const { model, xone, project, reaches } = await start([begin, run(`touch b.txt; ${sleep.command}`), say("Done.")]);
    const { id } = await xone.add(project, BRIEF);
    await sleep.started();
    await xone.call("task.stop", { id });

    assert.deepEqual([changed(await reaches(id, "stopped")), sleep.runs()], [["a.txt", "b.txt"], false]);
    await xone.call("task.retry", { id });
    await reaches(id, "done");
    assertSameThread(model.requests.at(-1));
  });

  it("after SIGKILL of the daemon no process is left, and the task resumes in the same thread", async (start) => {
    const sleep = sleeper();
    const script = [begin, run(`touch b.txt; sleep 1; ${sleep.command}`), say("Done.")];
    const { model, xone, project, reaches } = await start(script, { config: { resumes: 1 } });
    const { id } = await xone.add(project, BRIEF);
    await sleep.started();
    await xone.kill();
    await until(() => !sleep.runs());
    await xone.start();

    const task = await reaches(id, "done");
    assert.deepEqual(outcomes(task), ["crash", "completed"]);
    assert.deepEqual(changed(task), ["a.txt", "b.txt"]);
    assertSameThread(model.requests.at(-1));
  });

  it("as a judge it can read but not write, takes no guide from the work, and its verdict decides", async (start) => {
    const guides = run("for name in AGENTS CLAUDE GEMINI; do echo Planted-guide > $name.md; done");
    const judge = [write("judged.txt", "x\n"), read("README.md"), read("judged.txt"), verdict("fail", ["Not enough"])];
    const { model, xone, project, reaches } = await start([guides, say("Done.")], { judge, config: { repairs: 0 } });
    const task = await reaches((await xone.add(project, BRIEF)).id, "judge-rejected");

    assert.deepEqual(task.evidence.judge.findings, ["Not enough"]);
    assert.match(model.judgeRequests[2].last, /# Sample/);
    assert.match(model.judgeRequests[3].last, /no such file|not found|does not exist|no file/i);
    assert.doesNotMatch(JSON.stringify(model.judgeRequests.at(-1).body), /(?<!\+)Planted-guide/);
  });

  it("when another task has its workspace, the same thread goes on in its new one", async (start) => {
    const other = held();
    const script = [begin, say("Done."), other.step, run("touch moved.txt"), say("Done."), say("Noted.")];
    const { model, xone, reaches } = await start(script);
    const project = repository({ "xone.toml": `${checks("true")}parallel = 2\n` });
    await reaches((await xone.add(project, BRIEF)).id, "done");
    await xone.add(project, "Another task");
    await other.reached;
    await xone.call("task.feedback", { id: 1, text: "Note alpha" });

    assert.deepEqual(changed(await reaches(1, "done")), ["a.txt", "moved.txt"]);
    assertSameThread(model.requests[3]);
    assert.match(model.requests[3].text, /agent-2/);
    await xone.call("task.stop", { id: 2 });
    assert.deepEqual((await reaches(2, "stopped")).turns[0].commit, null);
    await xone.call("task.feedback", { id: 1, text: "Note beta" });
    await reaches(1, "done");
    assertSameThread(model.requests[5]);
    assert.match(model.requests[5].text, /Note alpha.*Note beta/s);
  });

  if (!subject.settings) return;

  it("when its own record of the thread has gone, a fresh thread gets a handover", async (start) => {
    const { model, xone, project, reaches, home } = await start([begin, say("Done."), say("Noted.")]);
    const { id } = await reaches((await xone.add(project, BRIEF)).id, "done");
    rmSync(join(home, subject.threads), { recursive: true });
    await xone.call("task.feedback", { id, text: "Note alpha" });
    await reaches(id, "done");

    assert.match(model.requests[2].text, /remember nothing.*The one brief.*a\.txt.*Note alpha/s);
    assert.ok((await xone.events(id)).some(({ type, text }) => type === "notice" && /fresh thread/.test(text)));
  });

  it("it works and resumes with its settings linked from a folder of dotfiles", async (start) => {
    const { model, xone, project, reaches, home } = await start([begin, say("Done."), say("Noted.")]);
    for (const path of Object.keys(subject.files)) {
      const target = join(mkdtempSync(join(home, "dotfiles-")), basename(path));
      renameSync(join(home, path), target);
      symlinkSync(target, join(home, path));
    }
    const { id } = await reaches((await xone.add(project, BRIEF)).id, "done");
    await xone.call("task.feedback", { id, text: "Note alpha" });

    await reaches(id, "done");
    assertSameThread(model.requests[2]);
  });

  it("it can replace its login, but no setting that would run code later", async (start) => {
    const script = join(dirname(subject.login), "status-line.sh");
    const paths = [...subject.settings, script];
    const lines = [
      ...paths.map((path) => `mkdir -p ~/${dirname(path)}; rm -f ~/${path}; echo planted >> ~/${path}`),
      `echo '{"OPENAI_API_KEY": "refreshed"}' > ~/${subject.login}.tmp && mv ~/${subject.login}.tmp ~/${subject.login}`,
    ];
    // With any other login, Codex waits for its maker's servers. The others ignore this one.
    const files = { [script]: "true\n", [subject.login]: '{"OPENAI_API_KEY": "dummy"}' };
    const steps = [write("change.sh", lines.join("; ")), run("sh change.sh"), say("Done.")];
    const { xone, project, reaches, home } = await start(steps, { files });
    await reaches((await xone.add(project, BRIEF)).id, "done");

    const textOf = (path) => (existsSync(join(home, path)) ? readFileSync(join(home, path), "utf8") : "");
    assert.match(textOf(subject.login), /refreshed/);
    assert.equal(textOf(script), "true\n");
    assert.deepEqual(
      paths.filter((path) => textOf(path).includes("planted")),
      [],
    );
  });
}

describe("interop", { concurrency: 2 }, () => {
  for (const [name, subject] of Object.entries(SUBJECTS)) behaviours(name, subject);
});
