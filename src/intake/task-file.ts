import { z } from "zod";
import { readYaml } from "../config/yaml-file.js";
import { isCriteriaTitle } from "./headings.js";
import { withoutInvisible } from "./invisible.js";
import { visibleText } from "./visible.js";

const FRONT_MATTER = /^---[ \t]*\n((?:[\w-]+:[^\n]*\n)(?:[^\n]*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const UNDERLINE = /^(=+|-{2,})\s*$/;
const MAX_TITLE = 256;

const frontMatterSchema = z.object({ title: z.string().trim() });

/** The title is the front matter's, or else the first line. It is empty if the text is. */
export function readTaskFile(text: string): { title: string; body: string } {
  const whole = text.replace(/\r\n?/g, "\n").trimStart();
  const [frontMatter = "", yaml = ""] = FRONT_MATTER.exec(whole) ?? [];
  const body = whole.slice(frontMatter.length).trimStart();

  const declared = frontMatterSchema.safeParse(readYaml(yaml).value).data?.title;
  if (declared) return { title: declared, body };

  // Nobody renders a typed line, so `Array<string>` in it is no HTML tag.
  const shown = /^<[!?]|^\[[^\n\]]*\]:/.test(body) ? visibleText(body).trimStart() : body;
  const [first = "", ...rest] = shown.split("\n");
  const title = withoutHeadingMarks(withoutInvisible(first).trim()).trim();

  const characters = [...title];
  if (characters.length > MAX_TITLE) {
    return { title: `${characters.slice(0, MAX_TITLE).join("")}…`, body: shown };
  }
  // A line that begins a list, a fence or the criteria is needed to read what follows.
  if (isCriteriaTitle(title) || /^([-*+] |```|~~~)/.test(first)) return { title, body: shown };

  return { title, body: rest.slice(UNDERLINE.test(rest[0] ?? "") ? 1 : 0).join("\n") };
}

function withoutHeadingMarks(line: string): string {
  return line
    .replace(/<!--.*?(-->|$)/g, "")
    .replace(/^#{1,6}(\s+|$)|\s#{1,6}$/g, "")
    .replace(/^\*\*([^*]+)\*\*$/, "$1");
}
