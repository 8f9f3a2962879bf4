// GitHub signs a commit by making it anew, with the same tree and another id.
import type { Evidence } from "./evidence.js";
import type { Outcome } from "./outcome.js";
import type { Commit } from "./plan.js";

/** From the id of each of a run's commits to that of its signed twin. */
export type SignedIds = Record<string, string>;

/** The parts of a run's state that name its own commits. */
interface Naming {
  commits: Commit[];
  evidence?: Evidence;
  outcome?: Outcome;
}

export function withSignedIds({ commits, evidence, outcome }: Naming, ids: SignedIds): Naming {
  const twin = (sha: string): string => ids[sha] ?? sha;
  const inCommits = (all: Commit[]): Commit[] => all.map((it) => ({ ...it, sha: twin(it.sha) }));
  const inEvidence = (it?: Evidence): Evidence | undefined =>
    it && { ...it, commit: twin(it.commit) };

  const work = outcome?.work && {
    ...outcome.work,
    head: twin(outcome.work.head),
    commits: inCommits(outcome.work.commits),
    evidence: inEvidence(outcome.work.evidence),
  };

  return {
    commits: inCommits(commits),
    evidence: inEvidence(evidence),
    outcome: outcome && { ...outcome, work },
  };
}
