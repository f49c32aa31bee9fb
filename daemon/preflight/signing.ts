import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../../shared/errors.ts";
import type { Finding } from "../../shared/status.ts";
import { formatDuration } from "../config/duration.ts";
import { about } from "../doctor/finding.ts";
import { removeTree } from "../files/tree.ts";
import { git } from "../git/run.ts";
import { withDeadline } from "../process/deadline.ts";
import type { Project } from "../project/project.ts";

/** Long enough to type a passphrase into a window. */
const LIMIT_MS = 30_000;

/** Signs an empty commit, if the repository signs its commits. The objects go to a folder of their own. */
export async function checkSigning(
  { repository, config }: Project,
  subject: string,
  { signal: parent, limitMs = LIMIT_MS }: { signal?: AbortSignal; limitMs?: number },
): Promise<Finding[]> {
  const { ok, warning, fault } = about(subject);
  const reason = new Error(
    `The signer gave no answer within ${formatDuration(limitMs)}, and may be waiting at a prompt`,
  );
  let objects: string | undefined;
  try {
    if ((await git(repository, ["config", "--type=bool", "commit.gpgSign"], { accept: [1] })) !== "true") return [];
    objects = await mkdtemp(join(tmpdir(), "xone-signing-"));
    // A key or a signer may be named from the top of the checkout.
    const place = { cwd: repository.root, env: { GIT_OBJECT_DIRECTORY: objects } };
    await withDeadline({ limitMs, reason, parent }, async (signal) => {
      const tree = await git(place, ["mktree"], { signal });
      await git(place, ["commit-tree", "-S", "-m", "A trial of signing, by xonectl preflight", tree], { signal });
    });
    return [ok("Commits can be signed.")];
  } catch (error) {
    parent?.throwIfAborted();
    const message = `Commits cannot be signed, so tasks can run but not land. ${messageOf(error).replace(/\.?$/, ".")}`;
    return [
      (config.auto_land ? fault : warning)(
        message,
        "Unlock the key in gpg-agent or ssh-agent. The daemon has no terminal to ask on.",
      ),
    ];
  } finally {
    if (objects) await removeTree(objects);
  }
}
