#!/usr/bin/env node
// Runs the CLI's bundle from V8's compiled form of it, which saves a fifth of a call's time.
import "../../shared/runtime.ts";
import { accessSync, constants, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

/** Set by the build. It holds a hash of the content, since V8 compares only the length of a source with its cache. */
declare const BUNDLE: string;

/** Few calls use these, and loading them takes 2 ms. */
const LOADED_LATE = ["node:child_process", "node:timers/promises"];

const bundle = join(import.meta.dirname, BUNDLE);
const cache = `${bundle}.${process.version}-${process.platform}-${process.arch}.cache`;
const source = `(function (require, __dirname) {${readFileSync(bundle, "utf8")}\n})`;

function readCache(): Buffer | undefined {
  try {
    return readFileSync(cache);
  } catch {
    return undefined;
  }
}

/** The build makes the first cache. Another version of Node makes its own, if it may write here. */
function writeCache(): void {
  const temporary = `${cache}.${process.pid}`;
  try {
    accessSync(import.meta.dirname, constants.W_OK);
    const { setFlagsFromString } = require("node:v8") as typeof import("node:v8");
    // Every function is compiled now, so that the cache serves every verb.
    setFlagsFromString("--no-lazy");
    // Under the same name as before, V8 would hand back what it has compiled already.
    const whole = new Script(source, { filename: BUNDLE });
    setFlagsFromString("--lazy");
    writeFileSync(temporary, whole.createCachedData(), { flush: true });
    renameSync(temporary, cache);
  } catch {
    if (existsSync(temporary)) rmSync(temporary);
  }
}

function load(name: string): unknown {
  return LOADED_LATE.includes(name) ? new Proxy({}, { get: (_, key) => require(name)[key] }) : require(name);
}

const script = new Script(source, { filename: bundle, cachedData: readCache() });
if (script.cachedDataRejected !== false) writeCache();
script.runInThisContext()(load, import.meta.dirname);
