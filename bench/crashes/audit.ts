// Compares what is on GitHub with what one run should have left there.
import { BOT } from "../../test/support/github/index.js";
import { FIXED } from "../../test/support/project.js";
import { REMOVED_FILE, withdraws } from "./person.js";
import type { Job } from "./plan.js";
import { type Asked, REVISED } from "./work.js";

export const EFFECTS = [
  "runs",
  "pull requests",
  "status comments",
  "other comments",
  "thread replies",
  "commits",
  "check runs",
] as const;
export type Effect = (typeof EFFECTS)[number];

export interface Audit {
  /** Why the run counts as lost. Empty if all is there. */
  missing: string[];
  /** An entry for each thing too many. */
  duplicates: Effect[];
  /** An entry for each thing that Forge did although a person had said otherwise. */
  against: string[];
}

interface Written {
  author: string | null;
  body: string;
}

const isOwn = ({ author }: Written): boolean => author === BOT;
const isStatus = ({ body }: Written): boolean => body.includes("<!-- forge:status:");

/**
 * `runs` are those that Forge lists for the repository. If a person has stepped in, `sinceWord` are
 * the pushes and pull requests that Forge sent after that.
 */
export function audit(
  asked: Asked,
  runs: readonly { result: string | null }[],
  sinceWord?: readonly string[],
): Audit {
  const { job, repo } = asked;
  const result: Audit = { missing: [], duplicates: [], against: [] };

  function expectCount(effect: Effect, found: readonly unknown[], wanted = 1, what = ""): void {
    if (found.length < wanted) result.missing.push(what || effect);
    result.duplicates.push(...found.slice(wanted).map(() => effect));
  }

  const comments: Written[] = [...new Set([...repo.issues, ...repo.pulls])]
    .flatMap((item) => item.comments)
    .filter(isOwn);
  const commits = repo
    .branches()
    .flatMap((branch: string) => repo.log(branch))
    .filter(({ author }: Written) => author === BOT);

  if (sinceWord && job.word?.act === "force-pushes" && hasRemovedFile(asked)) {
    result.against.push("the removed commit");
  }
  if (sinceWord && withdraws(job.word)) result.against.push(...sinceWord);

  // A revision whose push was on its way is published, and is audited as any other.
  const hasLanded = job.kind === "revise" && commits.length > 0;
  if (sinceWord && withdraws(job.word) && !hasLanded) {
    const begun = job.word?.during ? 1 : Math.min(runs.length, 1);

    // A revise round ends in its status comment.
    const endings = comments.filter((it) =>
      job.kind === "revise" ? it.body.includes("Stopped") : it.body.includes("<!-- forge:end:"),
    );

    expectCount("runs", runs, begun);
    expectCount("status comments", comments.filter(isStatus), begun);
    expectCount("other comments", endings, begun, "a comment on the stop");
    if (runs.some((run) => run.result !== "stopped")) result.missing.push("a stopped run");
    if (
      hadEdited(job) &&
      commits.length === 0 &&
      !endings.some(({ body }) => body.includes(`+${wantedBy(job)}`))
    ) {
      result.missing.push("the work, on a branch or as a patch");
    }
    return result;
  }

  expectCount("runs", runs);
  expectCount("pull requests", repo.pulls);
  expectCount("status comments", comments.filter(isStatus));
  expectCount("commits", commits);
  expectCount("check runs", repo.checkRuns);

  // A stop that comes after the run has ended is answered.
  const answersStop = ({ body }: Written): boolean =>
    job.word?.act === "stops" && body.includes("No run is live here.");
  const others = comments.filter((it) => !isStatus(it) && !answersStop(it));
  const lessons = comments.flatMap(({ body }) => body.match(/Forge learnt/g) ?? []);
  expectCount("other comments", lessons, job.kind === "revise" ? 1 : 0, 'the words "Forge learnt"');
  expectCount("other comments", others, 0);

  for (const thread of repo.pulls[0]?.threads ?? []) {
    expectCount("thread replies", thread.comments.filter(isOwn));
    if (!thread.resolved) result.missing.push("a resolved thread");
  }

  if (!runs.some((run) => run.result === "published")) result.missing.push("a published run");
  if (!comments.some((it) => isStatus(it) && it.body.includes("**Done.**"))) {
    result.missing.push("a final status");
  }
  if (!hasTheWork(asked)) result.missing.push("the change on the pull request");
  return result;
}

function wantedBy({ kind }: Job): string {
  return kind === "issue" ? FIXED : REVISED;
}

/** The model edits in its second step, which a kill can make it repeat. */
function hadEdited({ word }: Job): boolean {
  return !!word?.during && word.during.request !== "model";
}

function hasTheWork({ job, repo }: Asked): boolean {
  const head = repo.pulls[0]?.head;
  return head !== undefined && repo.readFile(head, "src/add.js").toString() === wantedBy(job);
}

function hasRemovedFile({ repo }: Asked): boolean {
  try {
    return repo.readFile(repo.pulls[0].head, REMOVED_FILE).length > 0;
  } catch {
    return false;
  }
}
