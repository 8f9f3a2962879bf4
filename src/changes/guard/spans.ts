// Ways to move through tokens.
import type { Source, Span, Token } from "./tokens.js";

/** No walk goes further, which keeps the whole scan linear on any input. */
export const REACH = 400;

export function textAt({ tokens }: Source, index: number): string {
  return tokens[index]?.text ?? "";
}

export function lineAt({ tokens }: Source, index: number): number {
  return tokens[index]?.line ?? 1;
}

/** The closing bracket for an opening one, and otherwise the same index. */
export function skip({ tokens }: Source, index: number): number {
  return Math.max(index, tokens[index]?.partner ?? index);
}

export function tokensIn({ tokens }: Source, { first, last }: Span, most = 50 * REACH): Token[] {
  return tokens.slice(first, Math.min(last + 1, first + most));
}

export function written({ text, tokens }: Source, { first, last }: Span): string {
  return text.slice(tokens[first]?.start, tokens[last]?.end);
}

/** The first tokens of a span without the spaces between them, for a pattern to match. */
export function joined(source: Source, first: number, last: number): string {
  return tokensIn(source, { first, last }, REACH)
    .map(({ kind, text }) => (kind === "string" ? '""' : text))
    .join("");
}

/** The next token at this depth that is one of `texts`, or -1. */
export function seek(source: Source, from: number, ...texts: string[]): number {
  for (let index = from, steps = 0; steps < REACH && index < source.tokens.length; steps++) {
    if (texts.includes(textAt(source, index))) return index;
    index = skip(source, index) + 1;
  }
  return -1;
}

/** The end of `name.member(arguments).member…`. */
export function chainEnd(source: Source, first: number): number {
  let last = first;

  for (let steps = 0; steps < REACH; steps++) {
    const next = textAt(source, last + 1);

    if (next === "(" && source.tokens[last + 1]?.indent === undefined)
      last = skip(source, last + 1);
    else if (next === "." || next === "::") last += 2;
    else if (next === "!" && source.language === "rust") last = skip(source, last + 2);
    else break;
  }
  return last;
}

export function statementEnd(source: Source, first: number): number {
  let last = skip(source, first);

  for (let steps = 0; steps < REACH; steps++) {
    const next = source.tokens[last + 1];
    if (!next || next.text === ";" || (next.partner ?? Infinity) <= last) break;

    const continues =
      /^[\\=+.]$/.test(textAt(source, last)) || next.text === "." || next.text === "+";
    if (next.indent !== undefined && !continues) break;
    last = skip(source, last + 1);
  }
  return last;
}

export function statementStart({ tokens }: Source, index: number): number {
  let first = index;

  for (let steps = 0; steps < REACH && first > 0; steps++) {
    const previous = tokens[first - 1];
    const startsLine = tokens[first]?.indent !== undefined && tokens[first]?.text !== ".";
    if (startsLine || previous?.text === ";" || tokens[first]?.parent === first - 1) break;
    first = Math.min(first - 1, previous?.partner ?? first);
  }
  return first;
}

/** The last token of the Python block whose heading starts at `first`. */
export function indentedEnd(source: Source, first: number): number {
  const depth = source.tokens[first]?.indent ?? 0;
  let last = first;

  while (last + 1 < source.tokens.length && (source.tokens[last + 1]?.indent ?? Infinity) > depth) {
    last = skip(source, last + 1);
  }
  return last;
}

/** What the commas separate inside the bracket at `open`. */
export function itemsIn(source: Source, open: number): Span[] {
  const close = skip(source, open);
  const items: Span[] = [];
  let first = open + 1;

  for (let index = first; index <= close; index = skip(source, index) + 1) {
    if (index < close && textAt(source, index) !== ",") continue;
    if (index > first) items.push({ first, last: index - 1 });
    first = index + 1;
  }
  return items;
}

/** Those of `sorted` that start inside the span. */
export function within<T extends Span>(sorted: readonly T[], span: Span): T[] {
  function firstFrom(index: number): number {
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((sorted[middle]?.first ?? 0) < index) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  return sorted.slice(firstFrom(span.first), firstFrom(span.last + 1));
}
