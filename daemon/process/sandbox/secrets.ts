import { isAbsolute, join } from "node:path";

type Env = Record<string, string | undefined>;

const list = (text: string) => text.trim().split(/\s+/);

const IN_HOME = list(`
  .ssh .gnupg .password-store .pki .age .netrc .authinfo .authinfo.gpg .git-credentials .git-credential-cache
  .aws .azure .boto .s3cfg .gsutil .oci .kube .docker .fly .terraform.d/credentials.tfrc.json .terraformrc
  .pulumi/credentials.json .vault-token .wrangler .netlify .databrickscfg .sentryclirc .1password
  .pgpass .my.cnf .pypirc .gem/credentials .composer/auth.json .m2/settings-security.xml
  .gradle/gradle.properties .huggingface
  .claude .claude.json .claude.json.backup .codex .gemini .env
  .Xauthority .ICEauthority .dbus .screen .colima .lima .orbstack .rd/docker.sock
  .bash_history .zsh_history .python_history .node_repl_history .psql_history .mysql_history
  .mozilla .thunderbird snap/firefox snap/chromium .var/app
`);

const IN_CONFIG = list(`
  xone gh hub glab-cli git/credentials gcloud doctl hcloud rclone op sops helm/registry containers/auth.json
  github-copilot claude anthropic opencode pypoetry/auth.toml composer/auth.json configstore netlify .wrangler
  google-chrome chromium BraveSoftware microsoft-edge
`);

const IN_DATA = list("keyrings kwalletd opencode uv/credentials containers/podman fish/fish_history com.vercel.cli");

const IN_LIBRARY = [
  ...["Keychains", "Cookies", "Safari", "Mail", "Messages"],
  ...["Google/Chrome", "Firefox"].map((name) => `Application Support/${name}`),
];

/** These move a store, or name a socket. */
const VARIABLES = list(`
  GNUPGHOME PASSWORD_STORE_DIR NETRC GH_CONFIG_DIR CLOUDSDK_CONFIG GOOGLE_APPLICATION_CREDENTIALS AZURE_CONFIG_DIR
  AWS_CONFIG_FILE AWS_SHARED_CREDENTIALS_FILE KUBECONFIG DOCKER_CONFIG CLAUDE_CONFIG_DIR CODEX_HOME
  SSH_AUTH_SOCK XAUTHORITY XDG_RUNTIME_DIR
`);

/** Where the person's credentials may be, by the daemon's environment. */
export function secretPaths(home: string, env: Env): string[] {
  const under = (variable: string, usual: string, names: string[]) =>
    [join(home, usual), env[variable] ?? ""].flatMap((folder) => names.map((name) => join(folder, name)));
  const all = [
    ...IN_HOME.map((name) => join(home, name)),
    ...IN_LIBRARY.map((name) => join(home, "Library", name)),
    ...under("XDG_CONFIG_HOME", ".config", IN_CONFIG),
    ...under("XDG_DATA_HOME", ".local/share", IN_DATA),
    ...under("XDG_STATE_HOME", ".local/state", ["xone"]),
    ...under("XDG_CACHE_HOME", ".cache", ["git/credential", "huggingface/token", "huggingface/stored_tokens"]),
    ...VARIABLES.flatMap((name) => env[name]?.split(":") ?? []),
    ...["/etc/shadow", "/etc/ssl/private"],
  ];
  return [...new Set(all.filter((path) => isAbsolute(path) && ![home, "/", "/tmp"].includes(path)))];
}
