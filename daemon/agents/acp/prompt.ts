import { pathToFileURL } from "node:url";
import type { ContentBlock } from "@agentclientprotocol/sdk";
import type { Request } from "../agent.ts";
import { readImage } from "../image.ts";
import type { Dialect } from "./presets/preset.ts";
import type { Capabilities } from "./wire.ts";

/** Agents take a prompt that starts like this for one of their own commands, such as /logout. */
const COMMAND = /^\s*[/$!]/;

/** A request as a prompt. An attachment goes as a link, or as an image if it is one and the agent takes them. */
export async function promptOf(
  { text, attachments }: Request,
  capabilities: Capabilities,
  { rawLinksOnly }: Dialect,
): Promise<ContentBlock[]> {
  const blocks: ContentBlock[] = [{ type: "text", text: COMMAND.test(text) ? `Message:\n${text}` : text }];
  const takesImages = capabilities.promptCapabilities?.image && !rawLinksOnly;
  for (const { name, path, bytes } of attachments) {
    const image = takesImages && (await readImage(path, bytes).catch(() => null));
    const uri = rawLinksOnly ? `file://${path}` : pathToFileURL(path).href;
    blocks.push(
      image
        ? { type: "image", mimeType: image.mediaType, data: image.base64 }
        : { type: "resource_link", name, uri, size: bytes },
    );
  }
  return blocks;
}
