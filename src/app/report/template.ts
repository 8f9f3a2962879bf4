// Fills in a repository's pull request template. What Forge cannot fill stays as it is written.
import type { RootContent } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { clip } from "../../text/truncate.js";
import { paragraphs } from "../../text/words.js";
import { fenced } from "./inert.js";
import { line } from "./sections.js";

const TEMPLATE_ROOM = 30_000;
const NOTE_ROOM = 300;

const COMMENT = /<!--.*?(?:-->|$)/gs;
const BOLD_LINE = /^\*\*[^*\n]+\*\*:?$/;
const SUMMARY_HEADING = /descri|summary|what|change|overview|motivation|context|purpose/i;
const PROOF_HEADING = /test|verif|validat|\bQA\b/i;
const NOT_A_SLOT = /checklist|type of|kind of|breaking|changelog|release|user-facing/i;

const RELEASE_NOTE = /release[-_ ]?notes?|change[-_ ]?log/i;
/** A short comment that closes a block, such as `<!-- summary:end -->` or `<!-- /summary -->`. */
const END_MARKER = /^<!--(?=.{0,50}-->$)\s*(?:\/|(?:.*[^a-z])?end(?![a-z]))/i;

/** A blank for the issue's number, such as "Fixes # (issue)", up to any hint that follows it. */
const ISSUE_BLANK =
  /^([ \t>*-]*(?:\[ \] )?)(close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?::? *#.*?|: *)(?=<!--|$)/gim;

export interface Filling {
  /** Markdown, each for the heading that asks for it. */
  summary: string;
  proof: string;
  /** Without these, the blanks that ask for them stay. */
  facts?: TemplateFacts;
}

export interface TemplateFacts {
  issue: number;
  /** Merging a draft as it is must not close the issue. */
  draft: boolean;
  title: string;
}

/** A top-level part of the template, with the space that follows it. */
interface Block {
  type: RootContent["type"];
  text: string;
  gap: string;
}

/** Forge ticks no box: those are people's statements. */
export function filledTemplate(template: string, { summary, proof, facts }: Filling): string {
  const blocks = blocksOf(template);
  const headingFor = (wanted: RegExp, other = -1): number =>
    blocks.findIndex((block, index) => {
      const title = index === other ? "" : titleOf(block);
      return wanted.test(title) && !NOT_A_SLOT.test(title);
    });

  const proofAt = headingFor(PROOF_HEADING);
  const summaryAt = headingFor(SUMMARY_HEADING, proofAt);
  const lead = paragraphs(summary, proofAt < 0 && proof);
  const additions = new Map([
    [afterHints(blocks, proofAt), proof],
    [afterHints(blocks, summaryAt), lead],
  ]);

  let section = -1;
  const filled = blocks.map((block, index) => {
    if (titleOf(block)) section = index;

    const besideSummary = summaryAt >= 0 && section === summaryAt;
    const text = facts ? fill(block, blocks[index + 1], facts, besideSummary) : block.text;
    const added = additions.get(index);
    return added ? `${paragraphs(text, added)}\n\n` : text && text + block.gap;
  });
  return paragraphs(summaryAt < 0 && lead, filled.join("").trimEnd());
}

function blocksOf(template: string): Block[] {
  // Forge's own markers would be taken for its report.
  const form = clip(template, TEMPLATE_ROOM)
    .replace(/^\uFEFF/, "")
    .replace(/\r\n?/g, "\n")
    .replace(/<!-- forge:.*?-->/g, "");
  const nodes = fromMarkdown(form).children;
  const starts = nodes.map(({ position }) =>
    position ? (position.start.offset ?? 0) - position.start.column + 1 : 0,
  );

  return nodes.map(({ type }, index) => {
    const source = form.slice(starts[index], starts[index + 1]);
    const text = source.trimEnd();
    return { type, text, gap: source.slice(text.length) };
  });
}

/** Empty unless the block is a heading, or a bold line that serves as one. */
function titleOf({ type, text }: Block): string {
  const words = text.replace(COMMENT, "").trim();
  return type === "heading" || (type === "paragraph" && BOLD_LINE.test(words)) ? words : "";
}

function isComment(block: Block | undefined): block is Block {
  return block?.type === "html" && block.text.replace(/<!--.*?-->/gs, "").trim() === "";
}

/** The block after which a heading's text belongs: below its hints, and inside its markers. */
function afterHints(blocks: readonly Block[], heading: number): number {
  if (heading < 0) return heading;

  const rest = blocks.slice(heading + 1);
  const hints = rest.findIndex((it) => !isComment(it) || END_MARKER.test(it.text));
  return heading + (hints < 0 ? rest.length : hints);
}

function fill(
  block: Block,
  next: Block | undefined,
  { issue, draft, title }: TemplateFacts,
  besideSummary: boolean,
): string {
  const { type, text } = block;
  const note = title.replace(/^\w+(?:\([^)]*\))?!?: /, "");

  if (type === "code") {
    const language = /^(?:`{3,}|~{3,})([\w-]+)\s+(?:`{3,}|~{3,})$/.exec(text)?.[1] ?? "";
    return RELEASE_NOTE.test(language) ? fenced(clip(note, NOTE_ROOM), language) : text;
  }
  if (type === "html") {
    const closes = isComment(next) && END_MARKER.test(next.text) && RELEASE_NOTE.test(next.text);
    return closes && isComment(block) ? `${text}\n${line(note, NOTE_ROOM)}` : text;
  }

  // The summary names the issue itself, so a blank beside it would only repeat that.
  return text.replace(ISSUE_BLANK, (_, lead: string, keyword: string) =>
    besideSummary && !lead ? "" : `${lead}${draft ? "Refs" : keyword} #${issue}`,
  );
}
