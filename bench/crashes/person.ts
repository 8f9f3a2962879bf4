// A person who steps in at a seeded moment, and what Forge must then leave undone.
import { setTimeout as sleep } from "node:timers/promises";
import type { Random } from "./random.js";
import type { Repo } from "./stage.js";

export type Act = "stops" | "closes" | "unlabels" | "relabels" | "force-pushes";

/** Said while the run's `nth` request of this name is on its way. Without one, right after asking. */
export interface Word {
  act: Act;
  during?: { request: string; nth: number };
}

/** The last commit of a pull request adds this, and the force-push takes that commit away. */
export const REMOVED_FILE = "oops.txt";

const ACTS: Record<"issue" | "revise", Act[]> = {
  issue: ["stops", "closes", "unlabels", "relabels"],
  revise: ["stops", "closes", "force-pushes"],
};

const during = (request: string, nth = 1): Pick<Word, "during"> => ({ during: { request, nth } });

const UNTIL_THE_PUSH = [
  {},
  during("model", 1),
  during("model", 3),
  during("model", 4),
  during("push"),
  during("push"),
];
const BEFORE_THE_PULL_REQUEST = during("check run");

/** GitHub's times have whole seconds, and no person changes their mind within one. */
const SECOND_THOUGHTS_MS = 1100;

/** One run in three gets one. */
export function planWord(kind: keyof typeof ACTS, random: Random): Word | undefined {
  if (random.share() >= 1 / 3) return undefined;

  const moments = kind === "issue" ? [...UNTIL_THE_PUSH, BEFORE_THE_PULL_REQUEST] : UNTIL_THE_PUSH;
  return { act: random.pick(ACTS[kind]), ...random.pick(moments) };
}

/** Whether the person takes the request back. After the other acts, the work is still wanted. */
export function withdraws(word: Word | undefined): boolean {
  return !!word && ["stops", "closes", "unlabels"].includes(word.act);
}

/** `onSaid` is called at the instant from which GitHub shows it. */
export async function say({ act }: Word, repo: Repo, onSaid: () => void): Promise<void> {
  const { number, head } = repo.issues[0] ?? repo.pulls[0];
  await sleep(SECOND_THOUGHTS_MS);
  onSaid();

  switch (act) {
    case "stops":
      return repo.comment(number, "/forge stop");
    case "closes":
      return repo.close(number);
    case "unlabels":
      return repo.unlabel(number, "forge");
    case "relabels":
      await Promise.all([repo.unlabel(number, "forge"), repo.label(number, "forge")]);
      return;
    case "force-pushes":
      return repo.rewind(head, repo.log(head)[1].sha);
  }
}
