// How the pages and `forge runs` name things.
import type { Totals } from "../store/run-views.js";
import type { RunRow } from "./run-view.js";

export type Tone = "good" | "bad" | "warn" | "busy" | "plain";

export interface Standing {
  label: string;
  tone: Tone;
}

const STANDINGS: Record<string, Standing> = {
  queued: { label: "Queued", tone: "plain" },
  running: { label: "Running", tone: "busy" },
  waiting: { label: "Waiting", tone: "warn" },
  published: { label: "Published", tone: "good" },
  draft: { label: "Unfinished", tone: "warn" },
  unchanged: { label: "No change", tone: "plain" },
  stopped: { label: "Stopped", tone: "plain" },
  failed: { label: "Failed", tone: "bad" },
  unpublished: { label: "Not published", tone: "bad" },
};

export const KINDS: Record<RunRow["kind"], string> = {
  issue: "Issue",
  revise: "Revision",
  ci: "CI repair",
  local: "Local task",
};

export function standingOf({ state, result, stopReason }: RunRow): Standing {
  if (state !== "finished" && stopReason) return { label: "Stopping", tone: "warn" };
  return STANDINGS[result ?? state] ?? { label: "Finished", tone: "plain" };
}

export function dollars(usd: number): string {
  const digits = usd > 0 && usd < 0.01 ? 4 : 2;
  return `$${usd.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits })}`;
}

export function costOf({ steps, unpricedSteps, usd }: Totals): string {
  if (unpricedSteps === 0) return dollars(usd);
  return unpricedSteps === steps ? "no price" : `${dollars(usd)}+`;
}

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** As exact as a reader cares, from milliseconds to days. */
export function span(ms: number): string {
  const whole = (unit: number, rest = ms): number => Math.floor(rest / unit);

  if (ms < 1000) return `${Math.max(0, Math.round(ms))} ms`;
  if (ms < 10_000) return `${(ms / 1000).toFixed(1)} s`;
  if (ms < MINUTE) return `${whole(1000)} s`;
  if (ms < HOUR) return `${whole(MINUTE)} min ${whole(1000, ms % MINUTE)} s`;
  if (ms < DAY) return `${whole(HOUR)} h ${whole(MINUTE, ms % HOUR)} min`;
  return `${whole(DAY)} d ${whole(HOUR, ms % DAY)} h`;
}

export function ago(instant: Date): string {
  const ms = Date.now() - instant.getTime();

  if (ms < MINUTE) return "just now";
  if (ms < HOUR) return `${Math.floor(ms / MINUTE)} min ago`;
  if (ms < DAY) return `${Math.floor(ms / HOUR)} h ago`;
  return ms < 30 * DAY ? `${Math.floor(ms / DAY)} d ago` : instant.toISOString().slice(0, 10);
}

export function elapsed({ createdAt, finishedAt }: RunRow): string {
  return span((finishedAt ?? new Date()).getTime() - createdAt.getTime());
}
