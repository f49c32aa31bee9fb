import { join } from "node:path";
import { test } from "node:test";
import { commit, git, repository, scratch, writeFiles } from "../support/scratch.ts";
import { assertWorks, byHand, needs } from "./stage.ts";

const detected = (files, options) => repository({ ...files, "xone.toml": null }, options);

test("Cargo fetches, builds and tests with the person's config", needs("cargo --version"), async (t) => {
  const home = scratch();
  const crate = (name) => `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n`;
  const files = { "Cargo.toml": crate("answer"), "src/lib.rs": "pub const IT: u8 = 42;" };
  const library = detected(files, { folder: join(home, "answer") });
  writeFiles(home, { ".cargo/config.toml": '[env]\nFROM_CONFIG = "42"\n' });
  const project = detected({
    ".gitignore": "target\n",
    "Cargo.toml": `${crate("app")}[dependencies]\nanswer = { git = "file://${library}", branch = "main" }\n`,
    "src/lib.rs": '#[test] fn it() { assert_eq!(answer::IT.to_string(), env!("FROM_CONFIG")); }',
  });
  await byHand(project, "cargo generate-lockfile");
  commit(project, {});
  await assertWorks(t, project, { home, check: "cargo test --workspace" });
});

test("Go downloads from the person's proxy, builds and tests", needs("go version"), async (t) => {
  const [home, proxy, module] = [scratch(), scratch(), "example.test/answer"];
  const library = detected({ "go.mod": `module ${module}\n`, "answer.go": "package answer\nconst It = 42\n" });
  const versions = join(proxy, module, "@v");
  writeFiles(versions, { list: "v1.0.0\n", "v1.0.0.info": '{"Version":"v1.0.0"}', "v1.0.0.mod": `module ${module}\n` });
  git(library, "archive", `--prefix=${module}@v1.0.0/`, "-o", join(versions, "v1.0.0.zip"), "HEAD");
  const settings = `GOPROXY=file://${proxy}\nGOSUMDB=off\n`;
  writeFiles(home, { ".config/go/env": settings });
  const project = detected({
    "go.mod": `module app\ngo 1.19\nrequire ${module} v1.0.0\n`,
    "app_test.go": `package app\nimport ("testing"; "${module}")\nfunc TestIt(t *testing.T) { if answer.It != 42 { t.Fail() } }\n`,
  });
  await byHand(project, `${settings.replaceAll("\n", " ")} go mod tidy -modcacherw`);
  commit(project, {});
  await assertWorks(t, project, { home, check: "go test ./..." });
});

test("Make builds and tests a C program", needs("make --version", "cc --version"), async (t) => {
  const files = { ".gitignore": "app\n", Makefile: "test: app\n\t./app\n", "app.c": "int main(void) { return 0; }\n" };
  await assertWorks(t, detected(files), { check: "make test", setups: 0 });
});
