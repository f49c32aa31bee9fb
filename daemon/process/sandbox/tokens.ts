import { join } from "node:path";
import { namesProxy, withoutLogins } from "../logins.ts";

/** A file of settings that tools need, and that may hold tokens too. */
export interface SettingsFile {
  path: string;
  /** The variable that points its tool at another file. */
  variable?: string;
  /** Returns the text that a child may see. */
  filter(text: string): string;
}

const TOKEN_LINE = /^[^=\n]*?(_auth|token|password|npmAuthIdent|extraheader)["']?\s*[=: ]/i;
const REGISTRY_LINE = /^\s*"?(@[^:\s]+:)?(?:registry|npmRegistryServer)"?\s*[=: ]\s*["']?https?:(\/\/[^/\s"']+)/gim;

const withoutLines = (text: string, drop: (line: string) => boolean) =>
  text
    .split("\n")
    .filter((line) => !drop(line))
    .join("\n");

// A proxy's password stays, since nothing is reached without it.
const withoutTokens = (text: string) =>
  withoutLines(text, (line) => TOKEN_LINE.test(line)).replace(/^.*$/gm, (line) =>
    namesProxy(line) ? line : withoutLogins(line),
  );

/** The `//host` of each registry that is installed from with a login. The public one is so only for a named scope. */
function privateRegistries(text: string): string[] {
  const named = [...text.matchAll(REGISTRY_LINE)];
  return named.flatMap(([, scope, host = ""]) => (scope || !/\b(npmjs|yarnpkg)\b/.test(host) ? host : []));
}

export function cargoHome(home: string, env: Record<string, string>): string {
  return env.CARGO_HOME ?? join(home, ".cargo");
}

/**
 * Agents and checks get no token. With `installing`, a child gets those of the private registries that the settings
 * name, `projectSettings` included, and still none whose only use is to publish.
 */
export function settingsFiles(
  { home, repository, gitDirs = [] }: { home: string; repository: string[]; gitDirs?: string[] },
  env: Record<string, string>,
  installing: { projectSettings: string } | null,
): SettingsFile[] {
  const config = env.XDG_CONFIG_HOME ?? join(home, ".config");
  const npm = (text: string) => {
    if (!installing) return withoutTokens(text);
    const chosen = `registry=${env.NPM_CONFIG_REGISTRY ?? env.npm_config_registry}`;
    const hosts = privateRegistries([text, installing.projectSettings, chosen].join("\n"));
    const isNeeded = (line: string) => hosts.some((host) => line.trim().startsWith(`${host}/`));
    return withoutLines(text, (line) => TOKEN_LINE.test(line) && !isNeeded(line));
  };
  const yarn = (text: string) => {
    if (!installing) return withoutTokens(text);
    // An indented token belongs to a scope or a named registry. One at the top is the default registry's.
    const isPrivate = privateRegistries(text.replace(/^\s.*/gm, "")).length > 0;
    return withoutLines(text, (line) => /^npmAuth/.test(line) && !isPrivate);
  };
  // The table [registry] is the public one, which needs a token only to publish.
  const cargo = (text: string) =>
    text
      .split(/^(?=\[)/m)
      .map((table) => (installing && table.startsWith("[registries") ? table : withoutTokens(table)))
      .join("");
  const whileInstalling = (text: string) => (installing ? text : withoutTokens(text));

  const files = (filter: SettingsFile["filter"], folder: string, ...names: string[]) =>
    names.map((name) => ({ path: join(folder, name), filter }));
  return [
    { path: join(home, ".npmrc"), variable: "NPM_CONFIG_USERCONFIG", filter: npm },
    { path: env.GIT_CONFIG_GLOBAL ?? join(home, ".gitconfig"), variable: "GIT_CONFIG_GLOBAL", filter: withoutTokens },
    ...files(npm, home, ".yarnrc"),
    ...files(npm, config, "pnpm/rc", "pnpm/auth.ini"),
    ...files(yarn, home, ".yarnrc.yml"),
    ...files(cargo, cargoHome(home, env), ...CARGO_SETTINGS),
    ...files(whileInstalling, home, ".pip/pip.conf", ".bunfig.toml"),
    ...files(whileInstalling, config, "pip/pip.conf", "uv/uv.toml", "go/env"),
    ...files(whileInstalling, join(home, "Library/Application Support"), "pip/pip.conf", "go/env"),
    ...files((text) => text.replace(/<(password|passphrase)>.*?<\/\1>/gs, ""), home, ".m2/settings.xml"),
    ...files(withoutTokens, config, "git/config"),
    ...repository.flatMap((folder) => files(withoutTokens, folder, ".npmrc")),
    ...gitDirs.flatMap((folder) => files(withoutTokens, folder, "config")),
  ];
}

export const CARGO_SETTINGS = ["config", "config.toml", "credentials", "credentials.toml"];
