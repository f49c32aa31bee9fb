import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { parse } from "smol-toml";
import { ProjectConfig } from "../daemon/config/project.ts";
import { UserConfig } from "../daemon/config/user.ts";
import { EventBody } from "../shared/events.ts";
import { methods } from "../shared/methods.ts";

const url = (path) => new URL(`../${path}`, import.meta.url);
const read = (path) => readFileSync(url(path), "utf8");

const section = (page, heading) =>
  read(`docs/${page}.md`)
    .split(/^## /m)
    .find((text) => text.startsWith(`${heading}\n`));

/** For each row of a section's table, the names in code type in each of its cells. */
const rowsOf = (text) =>
  text.match(/^\| `.*/gm).map((row) =>
    row
      .split("|")
      .slice(1)
      .map((cell) => [...cell.matchAll(/`([^`]+)`/g)].map(([, name]) => name)),
  );

const namesOf = (text) =>
  rowsOf(text)
    .flatMap(([names]) => names)
    .sort();

test("the protocol's page has every method with its params, and every event", () => {
  const written = rowsOf(section("protocol", "Methods")).map(([[name], params]) => [name, params]);
  const real = Object.entries(methods).map(([name, { params }]) => [
    name,
    Object.entries(params.shape).map(([param, type]) => param + (type.safeParse(undefined).success ? "?" : "")),
  ]);
  assert.deepEqual(Object.fromEntries(written), Object.fromEntries(real));
  assert.deepEqual(
    namesOf(section("protocol", "Events")),
    EventBody.options.map(({ shape }) => shape.type.value).sort(),
  );
});

test("the configuration's page has every key, and its examples are valid", () => {
  for (const [heading, schema] of [
    ["config.toml", UserConfig],
    ["xone.toml", ProjectConfig],
  ]) {
    const text = section("configuration", heading);
    assert.deepEqual(namesOf(text), Object.keys(schema.shape).sort());
    schema.parse(parse(text.match(/```toml\n(.*?)```/s)[1]));
  }
});

test("every link between the pages leads somewhere", () => {
  for (const page of [
    "README.md",
    ...readdirSync(url("docs"))
      .filter((name) => name.endsWith(".md"))
      .map((name) => `docs/${name}`),
  ]) {
    for (const [, target] of read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)) {
      assert.ok(existsSync(new URL(target, url(page))), `${page} links to ${target}`);
    }
  }
});
