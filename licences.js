import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const TERMS = /^(licen[cs]e|copying|notice)/i;

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder, { withFileTypes: true }).filter((file) => file.isFile() && TERMS.test(file.name));
  const texts = files.map((file) => readFileSync(join(folder, file.name), "utf8").trim());
  if (!license && texts.length === 0) throw new Error(`${name} names no licence, so it cannot be bundled.`);
  const credit = `The package has no licence file.${author ? ` Its author is ${author.name ?? author}.` : ""}`;
  return [`== ${name} ${version}${license ? ` (${license})` : ""}`, ...(texts.length > 0 ? texts : [credit])].join(
    "\n\n",
  );
}

/** The terms of every package that esbuild read for these metafiles. A bundle must carry them, as a copy of their code. */
export function licencesOf(metafiles) {
  const inputs = metafiles.flatMap(({ inputs }) => Object.keys(inputs));
  const folders = new Set(inputs.flatMap((path) => path.replace(/^\(disabled\):/, "").match(PACKAGE) ?? []));
  const notices = [...new Set([...folders].map(noticeOf))].sort();
  return `The files in this folder hold code and a font from these packages.\n\n${notices.join("\n\n\n")}\n`;
}
