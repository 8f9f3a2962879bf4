import { dayOf, type LessonDraft, lessonKindSchema } from "../domain/lesson.js";
import { hasTooManyWildcards, normalisePath } from "../domain/paths.js";
import { withoutInvisible } from "../text/invisible.js";
import { stripAnsi } from "../text/truncate.js";

const LONGEST_TEXT = 400;
const LONGEST_PATH = 200;
const MOST_PATHS = 10;

export interface Wording {
  text: string;
  /** Anything but the five kinds counts as a convention. */
  kind?: string;
  paths?: readonly string[];
  author: string;
  url?: string;
  date?: string;
}

export type Drafted = { ok: true; draft: LessonDraft } | { ok: false; message: string };

/** Every lesson passes here, whoever worded it. */
export function draftLesson(wording: Wording, redact: (text: string) => string): Drafted {
  const { author, url, date = dayOf(new Date()) } = wording;
  const refuse = (message: string): Drafted => ({ ok: false, message });

  const text = withoutInvisible(stripAnsi(wording.text))
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  const given = (wording.paths ?? []).map((path) => path.trim()).filter(Boolean);

  if ([wording.text, text, ...given, author, url ?? ""].some((it) => redact(it) !== it)) {
    return refuse("That holds a secret, and Forge never stores one. Say it without the secret.");
  }
  if (!text || text.length > LONGEST_TEXT) {
    return refuse(`A lesson is one general sentence, of at most ${LONGEST_TEXT} characters.`);
  }
  if (given.length > MOST_PATHS || !given.every(isUsable)) {
    return refuse(`Give at most ${MOST_PATHS} paths or simple globs, all inside the repository.`);
  }

  const normal = [...new Set(given.flatMap((path) => normalisePath(path) ?? []))];
  const paths = normal.includes(".") ? [] : normal;
  const kind = lessonKindSchema.catch("convention").parse(wording.kind?.toLowerCase());
  return { ok: true, draft: { kind, text, paths, author, url, date } };
}

function isUsable(path: string): boolean {
  return (
    path.length <= LONGEST_PATH &&
    !/[\p{Cc}`]/u.test(path) &&
    !hasTooManyWildcards(path) &&
    normalisePath(path) !== undefined
  );
}

/** Reads what follows `/forge remember`: `[kind] [in PATH, PATH]: sentence`, or just the sentence. */
export function parseRemember(typed: string): Pick<Wording, "text" | "kind" | "paths"> {
  const colon = typed.search(/:\s/);
  const lead = typed.slice(0, Math.max(colon, 0)).replaceAll("`", "").split(/,?\s+/);

  const kind = lessonKindSchema.safeParse(lead[0]?.toLowerCase()).data;
  const [word, ...paths] = kind ? lead.slice(1) : lead;
  const scoped = /^in$/i.test(word ?? "") && paths.length > 0 && paths.every(looksLikePath);

  return scoped || (kind && word === undefined)
    ? { text: typed.slice(colon + 1), kind, paths }
    : { text: typed };
}

/** So that "In general: …" stays a sentence. */
function looksLikePath(word: string): boolean {
  return /[/*]|\.\w/.test(word);
}
