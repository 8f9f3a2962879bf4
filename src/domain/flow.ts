// The kinds of run, and the rules that code outside a flow goes by. The work of each is in
// app/flows/, which that code cannot import.

export interface Flow {
  /** What the dashboard and `forge runs` call such a run. */
  title: string;
  /** What the run's number is of, and so where it reports. */
  subject: "issue" | "pull";
  /** Its push begins a pull request of Forge's own, so earlier runs on the branch do not count. */
  opensPull: boolean;
  /** It takes in review feedback while it is live. Otherwise a revision waits for it to end. */
  answersReviewers: boolean;
  /** `/forge fix` steers it while it is live, and memory keeps a failure that it did not mend. */
  repairsCi: boolean;
  /**
   * It changes nothing, so it goes on beside any other run. It has no status comment of its own, and
   * is not "the last run" of a command.
   */
  isAside: boolean;
  /** Its status comment also takes its ending and its lessons, which otherwise get new ones. */
  hasOneComment: boolean;
  /** The daily total that it adds to. */
  countsAs: "revision" | "repair" | "nothing";
}

/** Stored with each run, so a name never changes. */
export type RunKind = "issue" | "revise" | "ci" | "update" | "ask" | "verify";

export const FLOWS: Record<RunKind, Flow> = {
  issue: {
    title: "Issue",
    subject: "issue",
    opensPull: true,
    answersReviewers: false,
    repairsCi: false,
    isAside: false,
    hasOneComment: false,
    countsAs: "nothing",
  },
  revise: {
    title: "Revision",
    subject: "pull",
    opensPull: false,
    answersReviewers: true,
    repairsCi: false,
    isAside: false,
    hasOneComment: true,
    countsAs: "revision",
  },
  ci: {
    title: "CI repair",
    subject: "pull",
    opensPull: false,
    answersReviewers: false,
    repairsCi: true,
    isAside: false,
    hasOneComment: false,
    countsAs: "repair",
  },
  update: {
    title: "Update",
    subject: "pull",
    opensPull: false,
    answersReviewers: false,
    repairsCi: false,
    isAside: false,
    hasOneComment: true,
    countsAs: "nothing",
  },
  ask: {
    title: "Question",
    // Or a pull request, to which GitHub leads from the same address.
    subject: "issue",
    opensPull: false,
    answersReviewers: false,
    repairsCi: false,
    isAside: true,
    hasOneComment: false,
    countsAs: "nothing",
  },
  verify: {
    title: "Verification",
    subject: "pull",
    opensPull: false,
    answersReviewers: false,
    repairsCi: false,
    isAside: true,
    hasOneComment: false,
    countsAs: "nothing",
  },
};
