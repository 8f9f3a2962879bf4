import type { Nodes, Root } from "mdast";
import { fromMarkdown, type Options } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";

export interface Markdown {
  /** What the tree's offsets refer to. Its lines end in LF. */
  source: string;
  tree: Root;
}

export interface Span {
  start: number;
  end: number;
}

type Extension = NonNullable<Options["extensions"]>[number];
type Construct = Exclude<NonNullable<Extension["text"]>[string], unknown[] | undefined>;

const LEFT_OUT = "(The rest is left out: its Markdown is too intricate to read.)";
const MAX_NESTING_COLUMN = 120;
const STEPS_PER_CHARACTER = 500;

/** Readers of the tree take text from the source, so these would only cost (quadratic) time. */
const UNUSED_SYNTAX = [
  "attention",
  "strikethrough",
  "wwwAutolink",
  "protocolAutolink",
  "emailAutolink",
];

class TooIntricate extends Error {
  constructor(readonly offset: number) {
    super(LEFT_OUT);
  }
}

/**
 * Parses GitHub's Markdown in linear time. Emphasis and bare URLs stay plain text.
 *
 * The parser is quadratic on some inputs, and deep nesting overflows the stack. Such a text is
 * cut before the paragraph where that begins, and its source then ends by saying so.
 */
export function parseMarkdown(text: string): Markdown {
  const whole = text.replace(/^\uFEFF+/, "").replace(/\r\n?/g, "\n");
  const allowance = STEPS_PER_CHARACTER * Math.max(whole.length, 1000);

  let source = whole;
  let kept = whole.length;
  for (let attempt = 1; ; attempt++) {
    try {
      return { source, tree: parseWithin(source, allowance) };
    } catch (error) {
      if (!(error instanceof TooIntricate)) throw error;

      // Blocks are read before their text, so each of the two passes may need a cut.
      const before = Math.min(error.offset, kept - 1);
      kept = attempt > 2 ? 0 : Math.max(whole.lastIndexOf("\n\n", before), 0);
      source = `${whole.slice(0, kept)}\n\n${LEFT_OUT}`;
    }
  }
}

function parseWithin(source: string, allowance: number): Root {
  return fromMarkdown(source, {
    extensions: [gfm(), { disable: { null: UNUSED_SYNTAX } }, meter(source, allowance)],
    // The only transform finds bare URLs.
    mdastExtensions: gfmFromMarkdown().map((extension) => ({ ...extension, transforms: [] })),
  });
}

/** A syntax that never matches. It is tried where the parser may scan, and counts the steps. */
function meter(source: string, allowance: number): Extension {
  let steps = 0;

  const charge = (cost: (offset: number, column: number) => number): Construct => ({
    tokenize(_effects, _ok, nok) {
      const { offset, column } = this.now();

      steps += this.events.length + cost(offset, column);
      if (steps > allowance) throw new TooIntricate(offset);
      return nok;
    },
  });

  const container = charge((_, column) => (column > MAX_NESTING_COLUMN ? allowance : 0));
  const inline = charge((offset) => {
    if (!/^(\]\(|<[!?])/.test(source.slice(offset, offset + 2))) return 0;

    // The search for its closing mark may run to the end of the paragraph.
    const end = source.indexOf("\n\n", offset);
    return (end === -1 ? source.length : end) - offset;
  });

  return {
    document: onEach(">-+*[0123456789", container),
    flow: { null: charge(() => 0) },
    text: onEach("]<", inline),
  };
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
