const IGNORABLE = /\p{Default_Ignorable_Code_Point}/u;
const IGNORABLE_RUN = /\p{Default_Ignorable_Code_Point}+/gu;
/** With the rest of a terminal's colour code, if it begins one. */
const CONTROL = /(?![\t\n])\p{Cc}(?:\[[\d;]*m)?/gu;
const TAG_OR_BIDI = /[\p{Bidi_Control}\u{E0000}-\u{E007F}]|[\u{E0100}-\u{E01EF}]/gu;

const NUMERIC_ENTITY = /&#(x[\da-f]+|\d+);?/gi;
const INVISIBLE_ENTITY =
  /&(ZeroWidthSpace|Negative(VeryThin|Thin|Medium|Thick)Space|NoBreak|Invisible(Times|Comma)|ApplyFunction|af|ic|it|lrm|rlm|shy);/g;

/** Scripts whose spelling needs joiners. */
const JOINING_LETTER =
  /[\p{scx=Arab}\p{scx=Syrc}\p{scx=Deva}\p{scx=Beng}\p{scx=Guru}\p{scx=Gujr}\p{scx=Orya}\p{scx=Taml}\p{scx=Telu}\p{scx=Knda}\p{scx=Mlym}\p{scx=Sinh}]$/u;

/** Drops characters that show nothing, except those that shape an emoji or a word. */
export function withoutInvisible(text: string): string {
  return decodeInvisibleEntities(text)
    .replace(CONTROL, "")
    .replace(IGNORABLE_RUN, (run: string, at: number, whole: string) => {
      const before = whole.slice(Math.max(at - 2, 0), at);
      const after = whole.slice(at + run.length, at + run.length + 2);
      return shapesText(before, run, after) ? run : "";
    });
}

/** For code, where a zero-width character may be the very bug that is reported. */
export function withoutTagsOrBidi(text: string): string {
  return text.replace(TAG_OR_BIDI, "");
}

function decodeInvisibleEntities(text: string): string {
  return text
    .replace(INVISIBLE_ENTITY, "")
    .replaceAll("&zwnj;", "\u200C")
    .replaceAll("&zwj;", "\u200D")
    .replace(NUMERIC_ENTITY, (entity, digits: string) => {
      const point = Number(`0${digits}`);
      const character = point <= 0x10ffff ? String.fromCodePoint(point) : "";
      return IGNORABLE.test(character) ? character : entity;
    });
}

function shapesText(before: string, run: string, after: string): boolean {
  if (run === "\uFE0E" || run === "\uFE0F") return /\p{Emoji}$/u.test(before);
  if ((run === "\u200C" || run === "\u200D") && JOINING_LETTER.test(before)) return true;

  const joinsEmoji = run === "\u200D" || run === "\uFE0F\u200D";
  return joinsEmoji && /\p{Emoji}$/u.test(before) && /^\p{Extended_Pictographic}/u.test(after);
}
