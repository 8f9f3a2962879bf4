const RUN_STATUSES = ["queued", "running", "waiting", "finished"] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

/** `failed`: finished with a failure of Forge's, of the push, or of the checks that it verified. */
export const LISTED_STATES = [...RUN_STATUSES, "failed"] as const;
export type ListedState = (typeof LISTED_STATES)[number];
