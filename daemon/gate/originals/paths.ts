const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => `(^|/)(${source})`).join("|"));

const TEST = anyOf(
  /([Tt]ests?|specs?|e2e|cypress|testdata|fixtures|snapshots|__(tests?|snapshots|fixtures|mocks)__)\//,
  /([^/]*[._-])?(tests?|spec|test-d|cy)\.(?!md$|json$|ya?ml$|html$)\w+$/,
  /tests?[._-][^/]*$|[^/]*Tests?\.(java|kt|cs|php|swift|scala)$/,
  /[^/]*\.(snap|golden|expected|bats|t)$|expected([._-][^/]*$|\/)/,
);

const SETTINGS = anyOf(
  /(jest|vitest|vite|ava|karma|playwright|cypress|eslint|prettier|stylelint|xo)\.(config|conf|setup|workspace)\.[^/]*$/,
  /\.(mocharc|taprc|nycrc|c8rc|eslintrc|eslintignore|prettierrc|prettierignore|stylelintrc|jshintrc|golangci)[^/]*$/,
  /(mocha\.opts|node\.config\.json|setupTests\.\w+|biome\.jsonc?|[jt]sconfig[^/]*\.json|\.npmrc|\.yarnrc(\.yml)?)$/,
  /(conftest|sitecustomize|usercustomize|noxfile|pytest|unittest)\.py$|pytest\/__(main|init)__\.py$/,
  /\.?(pytest|tox|mypy|ruff|clippy|rustfmt|nextest)\.(ini|toml)$|\.(flake8|coveragerc|pylintrc|rspec|rubocop\.yml)$/,
  /\.cargo\/config(\.toml)?$|phpunit\.xml[^/]*$|\.pre-commit-config\.yaml$|lefthook\.yml$/,
  /(__mocks__|\.husky|\.githooks|node_modules)\//,
);

const INSTRUCTIONS = anyOf(
  /(AGENTS?|CLAUDE|GEMINI|QWEN|CONTEXT|CONVENTIONS|copilot-instructions)(\.\w+)?\.md$/,
  /\.(claude|codex|gemini|qwen|opencode|cursor|agents|github\/instructions)(\/|$)/,
  /(opencode\.jsonc?|\.mcp\.json|\.(cursor|cline|windsurf)rules|\.aider[^/]*|\.env)$/,
  /\.(gitattributes|(git|rg|gemini|cursor)?ignore)$/,
);

/** A test, or what only tests use: a snapshot, a fixture, an expected output. */
export const isTest = (path: string) => TEST.test(path);

/** What a test runner or a linter obeys without being told to. */
export const isSetting = (path: string) => SETTINGS.test(path);

export const isMakefile = (path: string) =>
  /(^|\/)(GNUmakefile|[Mm]akefile|[Jj]ustfile|Taskfile\.ya?ml|[^/]*\.mk)$/.test(path);

/** What an agent obeys, or what hides files from its tools. Some file systems ignore case. */
export const isInstruction = (path: string) => new RegExp(INSTRUCTIONS, "i").test(path);
