import { join } from "node:path";
import { Refusal } from "../../shared/errors.ts";

interface Part {
  main(options: never): Promise<void>;
}

/** Runs the `main` of `client/NAME/main.ts`, which the build bundles apart so that no other verb loads its libraries. */
export async function runApart<Module extends Part>(name: string, options: Parameters<Module["main"]>[0]) {
  const part: Module = require(join(import.meta.dirname, `xonectl-${name}.js`));
  await part.main(options).catch((error) => {
    // That bundle has a Refusal class of its own.
    throw error?.next ? new Refusal(error.code, error.message, error.next) : error;
  });
}
