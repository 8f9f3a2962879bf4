import type { Nodes, Root } from "mdast";
import { fromMarkdown, type Options } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";

export interface Markdown {
  /** What the tree's offsets refer to. Its lines end in LF. */
  source: string;
  tree: Root;
  /** A part that a reader may not see, whatever the tree says. */
  hidden?: Span;
}

export interface Span {
  start: number;
  end: number;
}

type Extension = NonNullable<Options["extensions"]>[number];
type Construct = Exclude<NonNullable<Extension["text"]>[string], unknown[] | undefined>;
type Tokenizer = ThisParameterType<Construct["tokenize"]>;

const LEFT_OUT = "(The rest is left out: its Markdown is too intricate to read.)";
const MAX_NESTING_COLUMN = 48;

// The parser's work is counted in steps, weighted so that ordinary text of any length fits.
const STEPS_PER_CHARACTER = 400;
const MIN_STEPS = 4_000_000;
const STEPS_PER_LINE = 3000;
const STEPS_PER_SCANNED = 8;
const CLOSED_NEARBY = /^(\]\([^\s()]*( "[^"]*")?\)|<!--.*-->)/;

/** Readers of the tree take text from the source, so these would only cost (quadratic) time. */
const UNUSED_SYNTAX = [
  "wwwAutolink",
  "protocolAutolink",
  "emailAutolink",
  "gfmPotentialFootnoteCall",
];

const EMPHASIS = ["attention", "strikethrough"];
const MOST_EMPHASIS_MARKS = 1000;

class TooIntricate extends Error {
  constructor(readonly offset: number) {
    super(LEFT_OUT);
  }
}

/**
 * Parses GitHub's Markdown with bounded work. Bare URLs stay plain text. So does emphasis, unless it
 * is asked for and the text has few enough marks.
 *
 * The parser is quadratic on some inputs, and deep nesting overflows the stack. Such a text is
 * cut before the paragraph where that begins, and its source then ends by saying so.
 */
export function parseMarkdown(text: string, { emphasis = false } = {}): Markdown {
  const whole = text.replace(/^\uFEFF+/, "").replace(/\r\n?/g, "\n");
  const allowance = Math.max(STEPS_PER_CHARACTER * whole.length, MIN_STEPS);
  const hasEmphasis = emphasis && (whole.match(/[*_~]/g)?.length ?? 0) <= MOST_EMPHASIS_MARKS;
  const unused = hasEmphasis ? UNUSED_SYNTAX : [...UNUSED_SYNTAX, ...EMPHASIS];

  let source = whole;
  let kept = whole.length;
  for (let tries = 1; ; tries++) {
    try {
      return { source, tree: parseWithin(source, allowance, unused) };
    } catch (error) {
      if (!(error instanceof TooIntricate)) throw error;

      // Blocks are read before their text, so each of the two passes may need a cut.
      const before = Math.min(error.offset, kept - 1);
      kept = tries > 2 ? 0 : Math.max(whole.lastIndexOf("\n\n", before), 0);
      source = `${whole.slice(0, kept)}\n\n${LEFT_OUT}`;
    }
  }
}

function parseWithin(source: string, allowance: number, unused: string[]): Root {
  return fromMarkdown(source, {
    extensions: [gfm(), { disable: { null: unused } }, meter(source, allowance)],
    // The only transform finds bare URLs.
    mdastExtensions: gfmFromMarkdown().map((extension) => ({ ...extension, transforms: [] })),
  });
}

/** A syntax that never matches. It is tried where the parser may scan, and counts the steps. */
function meter(source: string, allowance: number): Extension {
  let steps = 0;

  const charge = (cost: (tokenizer: Tokenizer) => number): Construct => ({
    tokenize(_effects, _ok, nok) {
      steps += cost(this);
      if (steps > allowance) throw new TooIntricate(this.now().offset);
      return nok;
    },
  });

  // A new line or list item may make the parser look back over all that it has read.
  const line = charge(({ events }) => STEPS_PER_LINE + events.length);
  const container = charge(({ now, events }) =>
    now().column > MAX_NESTING_COLUMN ? Number.POSITIVE_INFINITY : events.length,
  );
  const mark = charge(({ now }) => STEPS_PER_SCANNED * reachOf(source, now().offset));

  return {
    document: onEach(">-+*[0123456789", container),
    flow: { null: line },
    text: onEach("]<", mark),
  };
}

/** How far the parser may search for the partner of the `]` or `<` at an offset. */
function reachOf(source: string, offset: number): number {
  const ahead = source.slice(offset, offset + 500);

  if (/^(\]\(|<[!?])/.test(ahead) && !CLOSED_NEARBY.test(ahead)) {
    const end = source.indexOf("\n\n", offset);
    return (end === -1 ? source.length : end) - offset;
  }
  const isOuter =
    ahead.startsWith("]") && source.lastIndexOf("]", offset - 1) > source.lastIndexOf("[", offset);
  return isOuter ? offset - source.lastIndexOf("\n\n", offset) : 0;
}

function onEach(characters: string, construct: Construct): Record<number, Construct> {
  return Object.fromEntries([...characters].map((mark) => [mark.charCodeAt(0), construct]));
}

export function spanOf(node: Nodes): Span {
  return { start: node.position?.start.offset ?? 0, end: node.position?.end.offset ?? 0 };
}

export function sourceOf(node: Nodes, source: string): string {
  const { start, end } = spanOf(node);
  return source.slice(start, end);
}

/** The node and everything in it, in the order of the text. */
export function nodesIn(root: Nodes): Nodes[] {
  const nodes: Nodes[] = [];

  for (const pending = [root]; pending.length > 0; ) {
    const node = pending.pop() ?? root;
    nodes.push(node);
    if ("children" in node) for (const child of node.children.toReversed()) pending.push(child);
  }
  return nodes;
}
