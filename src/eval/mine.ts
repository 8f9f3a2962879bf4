// Finds tasks, and asks no model.
import { lines, listSome } from "../text/words.js";
import { examine, type Survey, titleOf, type ValidTask } from "./examine.js";
import { commitLine, entryLine, NEW_NAMES, ownReleaseWords } from "./report.js";
import type { SetAside } from "./results.js";
import type { TaskFile } from "./task-file.js";
import { walk } from "./walk.js";

export interface Mined extends TaskFile {
  passedOver: SetAside[];
  notJudged: SetAside[];
  /** Why the search ended early. */
  stopped?: string;
}

/** Calls `save` after each task that it finds. */
export async function mine(
  survey: Survey,
  save: (file: TaskFile) => Promise<void>,
): Promise<Mined> {
  const mined: Mined = { tasks: [], passedOver: [], notJudged: [] };

  const stopped = await walk(survey, async (candidate) => {
    const found = await examine(survey, candidate, async (task) => noteOn(task));

    if (typeof found === "string") {
      const { commit, text } = candidate;
      mined.tasks.push({ commit, text, note: found });
      await save({ tasks: mined.tasks });

      survey.progress.line(commitLine({ commit, title: titleOf(candidate) }, "kept"));
      return { counts: true, failed: false };
    }
    if (found.list === "routine") return { routine: true };

    mined[found.list].push(found.value);
    survey.progress.line(entryLine(found));
    return { failed: found.list === "notJudged" };
  });

  return { ...mined, stopped };
}

function noteOn({ judge }: ValidTask): string {
  return lines(
    `Failing without the commit: ${listSome(judge.failingBefore, 5)}`,
    judge.needsNewNames && NEW_NAMES,
    judge.ownRelease && ownReleaseWords(judge.ownRelease),
  );
}
