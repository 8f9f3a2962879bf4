// Compares what is on GitHub with what one run should have left there.
import { BOT } from "../../test/support/github/index.js";
import { FIXED } from "../../test/support/project.js";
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
}

interface Written {
  author: string | null;
  body: string;
}

const isOwn = ({ author }: Written): boolean => author === BOT;
const isStatus = ({ body }: Written): boolean => body.includes("<!-- forge:status:");

/** `runs` are those that Forge lists for the repository. */
export function audit(asked: Asked, runs: readonly { result: string | null }[]): Audit {
  const { job, repo } = asked;
  const result: Audit = { missing: [], duplicates: [] };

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

  expectCount("runs", runs);
  expectCount("pull requests", repo.pulls);
  expectCount("status comments", comments.filter(isStatus));
  expectCount("commits", commits);
  expectCount("check runs", repo.checkRuns);

  const others = comments.filter((it) => !isStatus(it));
  const expected = job.kind === "revise" ? ["Pushed", "Forge learnt"] : [];
  for (const words of expected) {
    const found = others.filter(({ body }) => body.includes(words));
    expectCount("other comments", found, 1, `the comment "${words}"`);
  }
  const unasked = others.filter(({ body }) => !expected.some((words) => body.includes(words)));
  expectCount("other comments", unasked, 0);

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

function hasTheWork({ job, repo }: Asked): boolean {
  const head = repo.pulls[0]?.head;
  const wanted = job.kind === "issue" ? FIXED : REVISED;

  return head !== undefined && repo.readFile(head, "src/add.js").toString() === wanted;
}
