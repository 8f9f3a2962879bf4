// How the pages and `forge runs` name things.
import type { Totals } from "../../../store/queries/run-views.js";
import type { RunRow } from "./run-view.js";

export type Tone = "good" | "bad" | "warn" | "busy" | "plain";

export interface Badge {
  label: string;
  tone: Tone;
}

/** None is green: how a run ended does not say whether its change is safe to merge. */
const BADGES: Record<string, Badge> = {
  queued: { label: "Queued", tone: "plain" },
  running: { label: "Running", tone: "busy" },
  waiting: { label: "Waiting", tone: "warn" },
  published: { label: "Published", tone: "plain" },
  draft: { label: "Unfinished", tone: "warn" },
  unchanged: { label: "No change", tone: "plain" },
  stopped: { label: "Stopped", tone: "plain" },
  failed: { label: "Failed", tone: "bad" },
  unpublished: { label: "Not published", tone: "bad" },
  verified: { label: "Verified", tone: "plain" },
  checks_fail: { label: "Checks fail", tone: "bad" },
  needs_person: { label: "Needs a look", tone: "warn" },
};

/** For these kinds, changing nothing is the job done. */
const UNCHANGED: Partial<Record<RunRow["kind"], Badge>> = {
  ask: { label: "Answered", tone: "plain" },
  update: { label: "Up to date", tone: "plain" },
};

export function stateBadge({ kind, state, result, stopReason }: RunRow): Badge {
  if (state !== "finished" && stopReason) return { label: "Stopping", tone: "warn" };
  if (result === "unchanged" && UNCHANGED[kind]) return UNCHANGED[kind];
  return BADGES[result ?? state] ?? { label: "Finished", tone: "plain" };
}

export function dollars(usd: number): string {
  const digits = usd > 0 && usd < 0.01 ? 4 : 2;
  return `$${usd.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits })}`;
}

export function costOf({ steps, unpricedSteps, usd }: Omit<Totals, "tokens">): string {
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

/** Rounds so that the parts, as written, add up to the total. */
export function spansThatAddUp(lengths: readonly number[]): {
  total: string;
  parts: string[];
} {
  const sum = (some: readonly number[]): number => some.reduce((all, ms) => all + ms, 0);
  const unit = sum(lengths) < MINUTE - 50 ? 100 : 1000;
  const total = Math.round(sum(lengths) / unit) * unit;

  // All are rounded down, and then those that lost most by it are rounded up instead.
  const floors = lengths.map((ms) => ms - (ms % unit));
  const roundedUp = [...lengths.entries()]
    .sort(([, a], [, b]) => (b % unit) - (a % unit))
    .slice(0, (total - sum(floors)) / unit)
    .map(([at]) => at);
  const parts = floors.map((ms, at) => (roundedUp.includes(at) ? ms + unit : ms));

  return {
    total: inFull(total, unit),
    parts: parts.map((ms) => inFull(ms, unit)),
  };
}

function inFull(ms: number, unit: number): string {
  if (unit < 1000) return `${(ms / 1000).toFixed(1)} s`;
  if (ms === 0) return "0 s";

  const amounts = {
    d: ms / DAY,
    h: (ms % DAY) / HOUR,
    min: (ms % HOUR) / MINUTE,
    s: (ms % MINUTE) / 1000,
  };
  return Object.entries(amounts)
    .flatMap(([name, amount]) => (amount >= 1 ? `${Math.floor(amount)} ${name}` : []))
    .join(" ");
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
