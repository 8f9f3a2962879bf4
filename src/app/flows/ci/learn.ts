import { type Check, type Failure, failureSchema, hasPassed } from "../../../domain/ci-check.js";
import { recordFlakes, type Watch } from "../../../store/queries/ci.js";
import { recordFeedback } from "../../../store/queries/feedback.js";
import { firstLine, lines, listSome } from "../../../text/words.js";
import type { Look } from "./context.js";
import { marksOf } from "./diagnosis/fingerprint.js";

export function failuresSeen(watch: Watch): Failure[] {
  return failureSchema.array().parse(watch.failures ?? []);
}

/** A check that passes now was a flake if it failed on this commit, and is mended if on the last. */
export async function learnFromPasses(look: Look, checks: readonly Check[]): Promise<void> {
  const { repositoryId, sha } = look.watch;
  const flakes = failuresSeen(look.watch)
    .filter(({ key }) => hasPassed(checks, key))
    .map(({ key, fingerprint }) => ({ repositoryId, sha, key, fingerprint }));

  await recordFlakes(look.store.db, flakes);
  await recordFix(look, checks);
}

async function recordFix(look: Look, checks: readonly Check[]): Promise<void> {
  const { store, redactor, watch, maker } = look;
  const { plan, work } = maker?.state?.outcome ?? {};
  if (!maker || !work) return;

  const paths = work.changes.map(({ path }) => path);
  const fix = lines(
    plan?.summary,
    ...work.commits.map(({ message }) => `Commit: ${firstLine(message)}`),
    `Changed: ${listSome(paths)}`,
  );
  const mended = maker.repair.targets.filter(({ keys }) =>
    keys.every((key) => hasPassed(checks, key)),
  );

  await recordFeedback(
    store.db,
    mended.map(({ criterion, name, command, fingerprint, url }) => ({
      runId: maker.run.id,
      itemId: criterion,
      repositoryId: watch.repositoryId,
      pullNumber: watch.pullNumber,
      source: "ci",
      author: "CI",
      text: lines(
        `The CI check ${JSON.stringify(name)} failed${command ? `: ${command}` : "."}`,
        ...marksOf(fingerprint).slice(0, 10),
      ),
      url,
      path: paths.length === 1 ? paths[0] : undefined,
      outcome: "addressed" as const,
      reply: redactor.redact(fix),
      commitSha: watch.sha,
    })),
  );
}
