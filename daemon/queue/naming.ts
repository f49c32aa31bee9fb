const TITLE_LENGTH = 72;
const SLUG_LENGTH = 40;

/** The first line of `text` that says something, as one short line without control characters. */
export function titleOf(text: string): string {
  const line = /^.*[\p{L}\p{N}].*$/mu.exec(text.slice(0, 4000))?.[0] ?? text.trim().slice(0, 4000);
  const plain = line.replace(/[\p{Cc}\s]+/gu, " ").replace(/^ ?#+ /, "");
  const characters = [...plain.trim()];
  if (characters.length <= TITLE_LENGTH) return characters.join("");
  return `${characters
    .slice(0, TITLE_LENGTH)
    .join("")
    .replace(/ \S{0,20}$|.$/u, "")}…`;
}

/** `xone/7-fix-the-parser`. ASCII only, so that it is one name on every file system and needs no quoting. */
export function branchOf(id: number, title: string): string {
  const words = title
    .normalize("NFKD")
    .replace(/\p{M}|['’]/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ["task"];
  const slug = words.join("-");
  return `xone/${id}-${slug.length > SLUG_LENGTH ? slug.slice(0, SLUG_LENGTH + 1).replace(/-[^-]*$|.$/, "") : slug}`;
}
