import { z } from "zod";
import { readYaml } from "../../config/yaml-file.js";
import { withoutInvisible } from "../../text/invisible.js";
import { parseJson } from "../../text/json.js";
import { isCriteriaTitle } from "./headings.js";
import { visibleText } from "./visible.js";

const FRONT_MATTER = /^---[ \t]*\n((?:[\w-]+:[^\n]*\n)(?:[^\n]*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/;
/** What `gh issue view` writes into a file. */
const GH_HEADER = /^title:\t(.+)\n(?:[a-z -]+:\t.*\n)*--(?:\n|$)/;
/** A whole file as it was copied from a chat. */
const FENCED = /^(`{3,})(?:markdown|md)[ \t]*\n(.*)\n\1\s*$/s;
const UNDERLINE = /^(=+|-{2,})\s*$/;
const MAX_TITLE = 256;

const frontMatterSchema = z.object({ title: z.string().trim() });
const issueSchema = z.object({ title: z.string().trim(), body: z.string().catch("") });

type TaskText = z.output<typeof issueSchema>;

/** Markdown, or an issue as `gh` or the API gives it. The title is empty if the text is. */
export function readTaskFile(text: string): TaskText {
  const whole = text.replace(/\r\n?/g, "\n").trimStart();

  const [header, title] = GH_HEADER.exec(whole) ?? [];
  if (header && title) return { title: title.trim(), body: whole.slice(header.length) };

  const issue = issueSchema.safeParse(parseJson(whole)).data;
  return issue ?? readMarkdown(FENCED.exec(whole)?.[2]?.trimStart() ?? whole);
}

/** The title is the front matter's, or else the first line. */
function readMarkdown(whole: string): TaskText {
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
