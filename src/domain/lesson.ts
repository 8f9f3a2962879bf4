import { z } from "zod";

export const lessonKindSchema = z.enum([
  "convention",
  "architecture",
  "decision",
  "testing",
  "workflow",
]);

/** A pattern that added lines must not match, with the evidence on which it was accepted. */
export const forbidSchema = z.object({
  pattern: z.string(),
  /** A line that the reviewer objected to, and that the pattern matches. */
  objected: z.string(),
  /** The first lines that replaced it. The pattern matches none. */
  replacement: z.array(z.string()),
});
export type Forbid = z.infer<typeof forbidSchema>;

export const lessonDraftSchema = z.object({
  kind: lessonKindSchema,
  /** One general sentence. */
  text: z.string(),
  /** Files, folders or globs. With none, the lesson is about the whole repository. */
  paths: z.array(z.string()),
  forbid: forbidSchema.optional(),
  author: z.string(),
  /** The comment that it comes from. */
  url: z.string().optional(),
  /** YYYY-MM-DD */
  date: z.string(),
});
export type LessonDraft = z.infer<typeof lessonDraftSchema>;

/** `id` is `L1`, `L2`, … within one repository. */
export const lessonSchema = lessonDraftSchema.extend({ id: z.string() });
export type Lesson = z.infer<typeof lessonSchema>;

/** What became of one file after a reviewer's remark. */
export interface RevisedCode {
  path: string;
  objected: string[];
  replacement: string[];
}

/** One thing that a run did with memory. */
export const lessonUseSchema = z.discriminatedUnion("use", [
  z.object({ use: z.enum(["recalled", "caught", "waived"]), lessons: z.array(lessonSchema) }),
  z.object({ use: z.literal("proposed"), draft: lessonDraftSchema }),
]);
export type LessonUse = z.infer<typeof lessonUseSchema>;

/** All that a run did with memory. */
export const lessonRecordSchema = z.object({
  /** Shown to the model. */
  recalled: z.array(lessonSchema),
  /** Blocked a commit. */
  caught: z.array(lessonSchema),
  /** Broken with a person's approval. */
  waived: z.array(lessonSchema),
  proposed: z.array(lessonDraftSchema),
});
export type LessonRecord = z.infer<typeof lessonRecordSchema>;

export const NO_LESSONS: Readonly<LessonRecord> = {
  recalled: [],
  caught: [],
  waived: [],
  proposed: [],
};

export function foldLessonUse(record: LessonRecord | undefined, event: LessonUse): LessonRecord {
  const known = record ?? NO_LESSONS;
  if (event.use !== "proposed") {
    return { ...known, [event.use]: distinctLessons([...known[event.use], ...event.lessons]) };
  }

  const others = known.proposed.filter(({ text }) => text !== event.draft.text);
  return { ...known, proposed: [...others, event.draft] };
}

export function distinctLessons(lessons: readonly Lesson[]): Lesson[] {
  return [...new Map(lessons.map((lesson) => [lesson.id, lesson])).values()];
}

/** Equal for two lessons that say the same, whoever taught them. */
export function substanceOf({ text, kind, paths, forbid }: LessonDraft): string {
  return JSON.stringify([text, kind, paths, forbid?.pattern]);
}

export function dayOf(instant: Date): string {
  return instant.toISOString().slice(0, 10);
}

/** Plain words, also for `loginHandler` and `src/auth_v2`, which a text search takes as one. */
export function splitWords(text: string): string[] {
  return (text.match(/[\p{L}\p{N}]+/gu) ?? []).flatMap((word) => {
    const parts = word.split(/(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u);
    return (parts.length > 1 ? [word, ...parts] : parts).map((part) => part.toLowerCase());
  });
}

/** The words by which a lesson is found. */
export function wordsOfLesson({ text, paths }: LessonDraft): string[] {
  return splitWords([text, ...paths].join(" "));
}

/** The part of a glob before its first wildcard, in whole names. The repository's root is "". */
export function rootOf(glob: string): string {
  const names = glob.split("/");
  const wild = names.findIndex((name) => /[*?{]/.test(name));
  return (wild < 0 ? names : names.slice(0, wild)).join("/");
}

/** These paths, every folder above them, and the root. */
export function withFolders(paths: readonly string[]): Set<string> {
  const all = new Set([""]);

  for (const path of paths) {
    for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1)) {
      all.add(path.slice(0, end));
    }
  }
  return all;
}
