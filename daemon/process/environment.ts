import { type UserConfig, variablesOf } from "../config/user.ts";
import { namesProxy, withoutLogins } from "./logins.ts";

/** Variables that say where tools are and how to reach the network. An address among them may hold a login. */
const ALLOWED = new RegExp(
  `^(${[
    "PATH|HOME|USER|LOGNAME|SHELL|TMPDIR|TZ|LANG|LANGUAGE|LC_\\w+|XDG_(CONFIG|CACHE|DATA|STATE)_HOME",
    "(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(CURL|REQUESTS)_CA_BUNDLE|GIT_SSL_CAINFO",
    "GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|LD_LIBRARY_PATH|PKG_CONFIG_PATH|CC|CXX|SDKROOT|DEVELOPER_DIR|NIX_\\w+",
    "NPM_CONFIG_(REGISTRY|CAFILE|CACHE|NODEDIR)|COREPACK_(HOME|NPM_REGISTRY|INTEGRITY_KEYS)|PNPM_HOME",
    "NVM_DIR|VOLTA_HOME|FNM_DIR|ASDF_(DATA_)?DIR|MISE_DATA_DIR|PYENV_(ROOT|VERSION)|RBENV_ROOT|JAVA_HOME",
    "CARGO_HOME|RUSTUP_(HOME|TOOLCHAIN)|GO(ROOT|PATH|PROXY|PRIVATE|SUMDB|FLAGS|TOOLCHAIN)",
    "PIP_(INDEX_URL|FIND_LINKS|CERT)|UV_(DEFAULT_INDEX|INDEX_URL)",
  ].join("|")})$`,
  "i",
);

const FIXED = { TERM: "dumb", GIT_TERMINAL_PROMPT: "0", GIT_EDITOR: "true" };

/** The daemon's own values of the usual variables. */
export function usualVariables(): [name: string, value: string][] {
  return Object.keys(process.env).flatMap((name) => {
    const value = ALLOWED.test(name) && process.env[name];
    return value ? [[name, value]] : [];
  });
}

/**
 * What a child gets of the daemon's environment: the usual variables, and those that the config passes. Only a child
 * that `installs` gets the login in a registry's address. A proxy's stays, since nothing is reached without it.
 */
export function childEnvironment(config: UserConfig, { installs = false } = {}): Record<string, string> {
  const usual = usualVariables().map(([name, value]) => [
    name,
    installs || namesProxy(name) ? value : withoutLogins(value),
  ]);
  return { ...Object.fromEntries(usual), ...variablesOf(config, config.pass_env), ...FIXED };
}
