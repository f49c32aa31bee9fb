#!/usr/bin/env node
import "../shared/runtime.ts";
import { setFlagsFromString } from "node:v8";

// V8 sizes its heap by the machine, and would let garbage pile up to several times what the daemon holds. That memory
// is kept for weeks, and makes every `spawn` slower.
setFlagsFromString("--semi-space-growth-factor=1");
setFlagsFromString("--heap-growing-percent=30");

// Only now, since loading it would already grow the heap.
await import("./main.ts");
