export interface SandboxFault {
  message: string;
  next: string;
}

interface Symptoms {
  /** What went wrong with the proof. */
  trouble: string;
  platform: NodeJS.Platform;
  installed: boolean;
  /** The text of /etc/os-release. */
  system: string;
  /** Whether AppArmor keeps user namespaces for programs that have a profile. */
  appArmor: boolean;
  /** The path of config.toml. */
  config: string;
}

const INSTALLERS: [RegExp, string][] = [
  [/^ID.*(fedora|rhel)/m, "dnf install"],
  [/^ID.*arch/m, "pacman -S"],
  [/^ID.*suse/m, "zypper install"],
  [/^ID.*alpine/m, "apk add"],
];

const NAMESPACES = /namespace|uid map|Operation not permitted|Failed to make \/ slave/i;

/** Names the cause of a failed proof, and both ways on. */
export function sandboxFault({ trouble, platform, installed, system, appArmor, config }: Symptoms): SandboxFault {
  const fault = (cause: string, fix: string) => ({
    message: `The sandbox does not work: ${cause}.`,
    next: `${fix}\nOr, to run agents unconfined, put this line at the top of ${config}: sandbox = false`,
  });
  if (platform !== "linux") return fault(trouble, "Start xoned outside any other sandbox.");

  const installer = INSTALLERS.find(([name]) => name.test(system))?.[1] ?? "apt install";
  const install = `sudo ${installer} bubblewrap`;
  if (!installed) return fault("bubblewrap is not installed", `Install it: ${install}`);
  if (!NAMESPACES.test(trouble)) return fault(trouble, `Install the system's own bubblewrap: ${install}`);
  if (appArmor) {
    const profile = "/usr/share/apparmor/extra-profiles/bwrap-userns-restrict";
    const load = `sudo cp ${profile} /etc/apparmor.d/ && sudo systemctl reload apparmor`;
    return fault(
      `AppArmor forbids user namespaces (${trouble})`,
      `Allow them: ${install} apparmor-profiles && ${load}`,
    );
  }
  return fault(
    `this system forbids user namespaces (${trouble})`,
    `Allow them, with the sysctls user.max_user_namespaces and kernel.unprivileged_userns_clone or in the container's settings, and use the system's own bubblewrap: ${install}`,
  );
}
