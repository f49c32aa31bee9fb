import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { licencesOf } from "./licences.js";

// npm builds a git dependency of a global install without its devDependencies, and then links to a clone that it deletes.
const NO_ESBUILD = `xone cannot be built without its devDependencies. In a clone, run npm ci.
To install from a git URL, run npm pack URL, then install the file that it writes.`;

const { build } = await import("esbuild").catch((error) => {
  if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
  console.error(NO_ESBUILD);
  process.exit(1);
});

await mkdir("dist", { recursive: true });
const staging = mkdtempSync("dist/.staging-");
const common = {
  bundle: true,
  platform: "node",
  target: "node26",
  outdir: staging,
  logLevel: "warning",
  metafile: true,
};
const esm = {
  ...common,
  format: "esm",
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module";\nconst require = requireFrom(import.meta.url);',
  },
};

/** Half of zod is its messages in other languages, which nothing here asks for. */
const englishOnly = {
  name: "english-only",
  setup: (plugin) =>
    plugin.onLoad({ filter: /zod\/v4\/locales\/index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    })),
};

function buildDaemon() {
  return build({
    ...esm,
    entryPoints: { xoned: "daemon/launch.ts", "xoned-doctor": "daemon/doctor/main.ts" },
    // So that the model libraries are loaded only by the first task that needs them.
    splitting: true,
    // V8 keeps the source, at two bytes a character if one comment has a character past Latin-1. Names stay, for traces.
    minifyWhitespace: true,
    lineLimit: 200,
    chunkNames: "xoned-[name]-[hash]",
    external: ["better-sqlite3"],
    plugins: [englishOnly],
    // Its module build lets the bundler drop all but `writeCommit`.
    alias: { "isomorphic-git": "./node_modules/isomorphic-git/index.js" },
    // Where this exists, isomorphic-git compresses through `Response`, which loads Node's whole HTTP client.
    define: { CompressionStream: "undefined" },
  });
}

async function buildCli() {
  // Node starts a CommonJS file about 10 ms sooner than a module.
  const cjs = { ...common, format: "cjs", outExtension: { ".js": ".cjs" } };
  const define = { "import.meta.dirname": "__dirname" };
  const { metafile } = await build({
    ...cjs,
    define,
    entryPoints: { xonectl: "client/cli/main.ts" },
    entryNames: "[name]-[hash]",
    // The launcher runs it as a script, which has no import().
    supported: { "dynamic-import": false },
  });
  const BUNDLE = JSON.stringify(basename(Object.keys(metafile.outputs)[0]));
  await build({ ...cjs, define: { ...define, BUNDLE }, entryPoints: { xonectl: "client/cli/launch.ts" } });
  // Its first run writes the code cache.
  execFileSync(process.execPath, [join(staging, "xonectl.cjs"), "--version"]);
  return { metafile };
}

/** Each client/NAME/main.ts but the CLI's own is a bundle that `runApart` loads, so that no other verb pays for it. */
function buildParts() {
  const names = readdirSync("client").filter((name) => name !== "cli" && existsSync(`client/${name}/main.ts`));
  const entryPoints = Object.fromEntries(names.map((name) => [`xonectl-${name}`, `client/${name}/main.ts`]));
  return build({ ...esm, entryPoints });
}

function buildPage() {
  const files = ["main.tsx", "styles/main.css", "index.html", "icon.svg"];
  return build({
    ...common,
    entryPoints: files.map((file) => ({ in: `client/web/page/${file}`, out: "board" })),
    loader: { ".html": "copy", ".svg": "copy", ".woff2": "file" },
    assetNames: "board",
    publicPath: "/",
    platform: "browser",
    target: ["chrome123", "firefox128", "safari17.5"],
    format: "esm",
    minify: true,
    alias: { react: "preact/compat", "react-dom": "preact/compat" },
  });
}

try {
  const results = await Promise.all([buildDaemon(), buildParts(), buildPage(), buildCli()]);
  writeFileSync(join(staging, "LICENSES.txt"), licencesOf(results.map(({ metafile }) => metafile)));
  // Renaming means that a program started meanwhile never reads half a file. The two programs go last, after their parts.
  const isProgram = (name) => ["xoned.js", "xonectl.cjs"].includes(name);
  const built = readdirSync(staging).sort((a, b) => isProgram(a) - isProgram(b));
  for (const name of built) renameSync(join(staging, name), join("dist", name));
  for (const name of readdirSync("dist")) {
    if (!built.includes(name) && !name.startsWith(".")) rmSync(join("dist", name), { force: true });
  }
} finally {
  rmSync(staging, { recursive: true });
}
