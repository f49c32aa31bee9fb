const TAPE = "tape@5.12.0";

/**
 * For each package, the latest eight stable releases that ship their tests, or all if there are fewer. None is added
 * or dropped for what xone makes of it. `check` is the package's own script for its unit tests, `runner` what that
 * comes to without coverage, and `tools` what the tests of all its releases import.
 */
export const PACKAGES = [
  {
    name: "@fastify/merge-json-schemas",
    versions: "0.1.0 0.1.1 0.2.0 0.2.1 0.2.2 1.0.0",
    check: "npm run test:unit",
    tests: "test",
    runner: "node --test",
    tools: ["c8@12.0.0", "dequal@2.0.3", "fast-deep-equal@3.1.3"],
  },
  {
    name: "fastq",
    versions: "1.17.1 1.18.0 1.19.0 1.19.1 1.20.0 1.20.1 1.20.2 1.20.3",
    check: "npm run unit",
    tests: "test",
    runner: "tape test/test.js test/promise.js",
    tools: [TAPE, "nyc@18.0.0", "reusify@1.0.4"],
  },
  {
    name: "json-schema-traverse",
    versions: "0.1.0 0.2.0 0.3.0 0.3.1 0.4.0 0.4.1 0.5.0 1.0.0",
    check: "npm run test-spec",
    tests: "spec",
    runner: "mocha spec",
    tools: ["mocha@12.0.3"],
  },
  {
    name: "secure-json-parse",
    versions: "2.6.0 2.7.0 3.0.0 3.0.1 3.0.2 4.0.0 4.1.0 4.1.1",
    check: "npm run test:unit",
    tests: "test",
    runner: "tape test/*.test.js",
    tools: [TAPE],
  },
  {
    name: "shell-quote",
    versions: "1.7.4 1.8.0 1.8.1 1.8.2 1.8.3 1.8.4 1.9.0 1.10.0",
    // This nyc writes in the home folder, which is read-only in the sandbox.
    check: "HOME=$(mktemp -d) npm run tests-only",
    tests: "test",
    runner: "tape test/*.js",
    tools: [TAPE, "nyc@10.3.2"],
  },
  {
    name: "url-join",
    versions: "2.0.1 2.0.2 2.0.3 2.0.4 2.0.5 3.0.0 4.0.0 4.0.1",
    check: "npm test",
    tests: "test",
    runner: "mocha --require should",
    tools: ["mocha@3.5.3", "should@1.2.2"],
  },
  {
    name: "xtend",
    versions: "2.0.6 2.1.1 2.1.2 2.2.0 3.0.0 4.0.0 4.0.1 4.0.2",
    check: "npm test",
    tests: "test.js",
    runner: "node test",
    tools: [TAPE, "is-object@0.1.2", "object-keys@0.4.0"],
  },
];
