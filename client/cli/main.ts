import { reportFailure } from "./failure.ts";
import { run } from "./program.ts";

const args = process.argv.slice(2);
// A usage error comes before the options are parsed, and must still be JSON for a program that asked for it.
const json = args.find((arg) => arg === "--json" || arg === "--") === "--json";

run(args).catch((error) => reportFailure(error, json));
