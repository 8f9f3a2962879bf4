// The repositories whose lessons are searched. All lessons and tasks are model-labelled.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { LessonDraft } from "../../src/domain/lesson.js";
import type { Task } from "../../src/domain/task.js";
import { LIKELY_FILES, queryOf } from "../../src/engine/capabilities/repo-map.js";
import { type Topic, topicOf } from "../../src/memory/recall.js";
import { rankFiles } from "../../src/repomap/rank.js";
import { createMapper } from "../../test/support/mapper.js";
import { git, sourceAt } from "../repomap/source.js";
import { asDraft, distractors } from "./distractors.js";
import { type Pair, SHOP_PAIRS } from "./pairs.js";

export interface Corpus {
  name: string;
  /** Oldest first. */
  lessons: LessonDraft[];
  pairs: Pair[];
  topicOf(task: Task): Topic;
}

/** An imagined shop with no code, so no map. The wanted lessons are the oldest, and lose every tie. */
export function shop(size: number): Corpus {
  const wanted = SHOP_PAIRS.map(({ lesson, path }) => asDraft(lesson, path));

  return {
    name: "a shop",
    lessons: [...wanted, ...distractors(size - wanted.length)],
    pairs: SHOP_PAIRS,
    topicOf: (task) => topicOf(task),
  };
}

/** The commit whose paths the lessons and tasks in forge/ name. */
const LABELLED_COMMIT = "0987d84";

/** Forge's own code at that commit, without this folder and without history. */
export async function forge(part: "tuning" | "held-out"): Promise<Corpus> {
  const root = fileURLToPath(new URL("../..", import.meta.url));
  const head = git(root, "rev-parse", LABELLED_COMMIT);
  const whole = await createMapper().map(sourceAt(root), { tree: head, commit: head });
  const files = whole.files.filter(({ path }) => !path.startsWith("bench/memory/"));
  const [map, paths] = [{ ...whole, files, past: [] }, files.map(({ path }) => path)];

  const lessons = rowsOf("lessons").map(([scope, text = ""]) =>
    asDraft(text, scope === "*" ? "" : (scope ?? "")),
  );
  const pairs = rowsOf(part).map(([line, edit = "", title = "", body = ""]) => {
    const lesson = lessons[Number(line) - 1];
    if (!lesson) throw new Error(`${part}.tsv names line ${line} of lessons.tsv, which has none.`);
    return { lesson: lesson.text, path: lesson.paths[0] ?? "", title, body, edit };
  });

  const guesses = (task: Task): string[] =>
    rankFiles(map, queryOf(task))
      .slice(0, LIKELY_FILES)
      .map(({ path }) => path);
  return { name: "Forge", lessons, pairs, topicOf: (task) => topicOf(task, paths, guesses(task)) };
}

function rowsOf(name: string): string[][] {
  const text = readFileSync(new URL(`forge/${name}.tsv`, import.meta.url), "utf8");
  return text
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split("\t"));
}
