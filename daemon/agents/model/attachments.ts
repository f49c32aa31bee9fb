import type { FilePart, TextPart } from "ai";
import type { Attachment } from "../../../shared/task.ts";
import { confine } from "../../process/access.ts";
import type { Site } from "../../process/site.ts";
import type { Request } from "../agent.ts";
import { readImage } from "../image.ts";
import type { Entry } from "./memory.ts";
import { NotText, readPage } from "./tools/page.ts";

type Part = TextPart | FilePart;

const text = (text: string): TextPart => ({ type: "text", text });

/** The attachments that a model can take in, then the request, which lists them all. */
export async function requestContent(request: Request, site: Site, signal: AbortSignal): Promise<Part[]> {
  const parts: Part[] = [];
  for (const attachment of request.attachments) parts.push(...(await partsOf(attachment, site, signal)));
  return [...parts, text(request.text)];
}

async function partsOf({ name, path, bytes }: Attachment, site: Site, signal: AbortSignal): Promise<Part[]> {
  try {
    const file = await confine(site, path, "read");
    const image = await readImage(file, bytes);
    if (!image) return [text(`Attachment ${name}:\n\n${await readPage(file, {}, signal)}`)];
    return [text(`Attachment ${name}:`), { type: "file", data: image.base64, mediaType: image.mediaType }];
  } catch (error) {
    signal.throwIfAborted();
    const why = error instanceof NotText ? "is neither text nor an image of at most 3.75 MB" : "could not be read";
    return [text(`Attachment ${name} ${why}, so it is not shown here.`)];
  }
}

/** The thread with a line in place of each image; null if it has none. */
export function withoutImages(entries: readonly Entry[]): Entry[] | null {
  const result = structuredClone([...entries]);
  let found = false;
  for (const { role, content } of result.flatMap((entry) => entry.messages)) {
    if (role !== "user" || typeof content === "string") continue;
    for (const [index, part] of content.entries()) {
      if (part.type !== "file") continue;
      content[index] = text("(This image is not shown, because the provider refused it.)");
      found = true;
    }
  }
  return found ? result : null;
}
