export const QUIET_SECONDS = 10;
const PATIENCE_SECONDS = 30 * 60;
/** Events normally prompt the next look. This is for one that is lost. */
const POLL_SECONDS = 120;

export interface Clock {
  /** When the wait began. */
  since: Date;
  /** Since when nothing is known to have been pending. Null if something was, at the last look. */
  quietSince: Date | null;
}

/** Seconds until the next look, or 0 when it is time to decide. */
export function secondsToWait({ since, quietSince }: Clock, pending: boolean, now: Date): number {
  const left = (from: Date, seconds: number): number =>
    Math.max(0, Math.ceil(seconds - (now.getTime() - from.getTime()) / 1000));

  const wanted = pending ? POLL_SECONDS : left(quietSince ?? now, QUIET_SECONDS);
  return Math.min(wanted, left(since, PATIENCE_SECONDS));
}
