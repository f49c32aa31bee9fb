import * as z from "zod";

/** A project's committed files by name. A name with `/` before it is at the root of its npm, pnpm or Yarn workspace. */
export type Files = ReadonlyMap<string, string>;

export interface Commands {
  setup: string | null;
  checks: string[];
}

const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];
const PYTHON_MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg"];
const REQUIREMENTS = ["requirements.txt", "requirements-dev.txt", "requirements-test.txt"];
const NODE_LOCKS = [
  "package-lock.json",
  "npm-shrinkwrap.json",
  "pnpm-lock.yaml",
  "pnpm-workspace.yaml",
  "yarn.lock",
  ".yarnrc.yml",
];

/** A folder that holds one of these is a project. */
export const MARKERS = ["package.json", "Cargo.toml", "go.mod", ...PYTHON_MANIFESTS, "requirements.txt", ...MAKEFILES];

/** The files whose text `detect` reads, and those of which it only asks whether they exist. */
export const READ = ["package.json", "/package.json", "pyproject.toml", ...MAKEFILES];
export const LOOKED_FOR = [
  ...NODE_LOCKS.flatMap((name) => [name, `/${name}`]),
  ...["Cargo.toml", "go.mod", "setup.py", "setup.cfg", "uv.lock", "poetry.lock", ...REQUIREMENTS],
  ...["pytest.ini", "conftest.py", "tests", "test"],
];

const MANIFEST =
  /(^|\/)(package\.json|npm-shrinkwrap\.json|pnpm-workspace\.yaml|\.npmrc|\.yarnrc(\.yml)?|Cargo\.toml|go\.(mod|sum|work)|pyproject\.toml|setup\.(py|cfg)|requirements[^/]*\.txt|Pipfile|Gemfile|composer\.json|mix\.exs|[^/]*[.-]lock(b|\.json|\.yaml)?|patches\/[^/]*\.patch)$/;

/** Whether a change to this file can change what `setup` installs. */
export function isManifest(path: string): boolean {
  return MANIFEST.test(path);
}

export interface Ecosystem extends Commands {
  name: "node" | "cargo" | "go" | "python" | "make";
}

/** Returns the setup and checks that a package's `files` imply, for each language in it. */
export function detectEcosystems(files: Files): Ecosystem[] {
  const byName = { node: node(files), cargo: cargo(files), go: go(files), python: python(files) };
  const ecosystems = Object.entries(byName).flatMap(([name, commands]): Ecosystem[] =>
    commands ? [{ name: name as keyof typeof byName, ...commands }] : [],
  );
  const hasChecks = ecosystems.some(({ checks }) => checks.length > 0);
  return hasChecks ? ecosystems : [...ecosystems, { name: "make", setup: null, checks: make(files) }];
}

const names = z.record(z.string(), z.unknown()).catch({});
const Package = z.object({
  name: z.string().catch(""),
  scripts: names,
  dependencies: names,
  devDependencies: names,
  optionalDependencies: names,
  peerDependencies: names,
  workspaces: z.unknown().optional(),
  packageManager: z.string().catch(""),
});

/** Parses a `package.json`. One that is invalid counts as empty. */
export function parsePackage(text = "{}"): z.infer<typeof Package> {
  try {
    return Package.parse(JSON.parse(text));
  } catch {
    return Package.parse({});
  }
}

function node(files: Files): Commands | null {
  if (!files.has("package.json")) return null;
  const own = parsePackage(files.get("package.json"));
  const top = parsePackage(files.get("/package.json"));
  const inWorkspace = top.workspaces !== undefined || files.has("/pnpm-lock.yaml") || files.has("/pnpm-workspace.yaml");
  const has = (name: string) => files.has(name) || (inWorkspace && files.has(`/${name}`));
  const uses = (tool: string, lock: string) => has(lock) || (own.packageManager || top.packageManager).startsWith(tool);
  const tool =
    uses("pnpm", "pnpm-lock.yaml") || has("pnpm-workspace.yaml") ? "pnpm" : uses("yarn", "yarn.lock") ? "yarn" : "npm";

  const install = {
    pnpm: has("pnpm-lock.yaml") ? "pnpm install --frozen-lockfile" : "pnpm install --no-lockfile",
    yarn: has(".yarnrc.yml") ? "yarn install --immutable" : "yarn install --frozen-lockfile",
    npm: has("package-lock.json") || has("npm-shrinkwrap.json") ? "npm ci" : "npm install --no-package-lock",
  }[tool];
  const needed = Object.keys({ ...own.dependencies, ...own.devDependencies, ...own.optionalDependencies }).length > 0;
  // `npm init` and `lerna create` write a test script that only fails.
  const tested =
    typeof own.scripts.test === "string" && !/no test specified|run tests from root/.test(own.scripts.test);
  return { setup: needed || inWorkspace ? install : null, checks: tested ? [`${tool} test`] : [] };
}

function cargo(files: Files): Commands | null {
  return files.has("Cargo.toml") ? { setup: "cargo fetch", checks: ["cargo test --workspace"] } : null;
}

function go(files: Files): Commands | null {
  return files.has("go.mod") ? { setup: "go mod download", checks: ["go test ./..."] } : null;
}

function python(files: Files): Commands | null {
  const requirements = REQUIREMENTS.filter((name) => files.has(name));
  if (requirements.length === 0 && !PYTHON_MANIFESTS.some((name) => files.has(name))) return null;
  const pyproject = files.get("pyproject.toml") ?? "";
  const installable = files.has("setup.py") || /^\[(project|build-system)\]/m.test(pyproject);
  // Beside another language's manifest, a `test` folder and a list of requirements prove no Python tests.
  const alone = !["package.json", "Cargo.toml", "go.mod"].some((name) => files.has(name));
  const folders = (alone || installable) && (files.has("tests") || files.has("test"));
  if (!(folders || pyproject.includes("pytest") || files.has("pytest.ini") || files.has("conftest.py"))) return null;

  if (files.has("uv.lock")) return { setup: "uv sync --locked", checks: ["uv run --with pytest pytest"] };
  const checks = [".venv/bin/python -m pytest"];
  if (files.has("poetry.lock")) return { setup: "POETRY_VIRTUALENVS_IN_PROJECT=true poetry install", checks };
  // pip only warns about an extra that the project does not have.
  const packages = [...requirements.map((name) => `-r ${name}`), ...(installable ? ["-e '.[test,tests,dev]'"] : [])];
  return { setup: `python3 -m venv .venv && .venv/bin/pip install ${[...packages, "pytest"].join(" ")}`, checks };
}

function make(files: Files): string[] {
  const makefile = MAKEFILES.map((name) => files.get(name)).find((text) => text !== undefined) ?? "";
  const target = ["test", "check"].find((name) => new RegExp(`^${name}\\s*:(?!=)`, "m").test(makefile));
  return target ? [`make ${target}`] : [];
}
