import type { Result } from "../support/results.js";
import { EFFECTS } from "./audit.js";
import { AFTER_THE_RUN } from "./landing.js";
import type { Played, RunReport } from "./scenario.js";

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

function wasHitLive({ landings }: RunReport): boolean {
  return landings.some((landing) => landing !== AFTER_THE_RUN);
}

function paidTooOften({ modelRequests, landings }: RunReport): boolean {
  return modelRequests.repeated > landings.length;
}

/** What is wrong with a run that was to be killed, in words. Empty if nothing is. */
export function complaintsAbout(run: RunReport): string[] {
  return [
    ...run.missing.map((what) => `lacks ${what}`),
    ...run.duplicates.map((what) => `has too many ${what}`),
    ...run.against.map((what) => `has ${what} against a person's word`),
    ...(paidTooOften(run) ? ["paid for more repeated requests than it had kills"] : []),
    ...(wasHitLive(run) || run.overruled ? [] : ["was not hit while it was live"]),
  ];
}

/** A line for each distinct name, the most frequent first. */
export function tally(names: readonly string[]): string {
  return [...new Set(names)]
    .map((name) => ({ name, times: names.filter((it) => it === name).length }))
    .sort((a, b) => b.times - a.times)
    .map(({ name, times }) => `${String(times).padStart(5)}  ${name}`)
    .join("\n");
}

export function together(parts: readonly Played[]): Played {
  return {
    runs: parts.flatMap(({ runs }) => runs),
    faults: parts.flatMap(({ faults }) => faults),
    kills: sum(parts.map(({ kills }) => kills)),
    emptyDisks: sum(parts.map(({ emptyDisks }) => emptyDisks)),
  };
}

export function resultsOf(killed: Played, calm: Played): Result[] {
  function row(measure: string, count: (run: RunReport) => number | boolean): Result {
    const total = ({ runs }: Played): string => String(sum(runs.map((run) => Number(count(run)))));
    return { measure: `Crashes: ${measure}`, forge: total(killed), baseline: total(calm) };
  }
  function none(result: Result): Result {
    return { ...result, target: "0", met: result.forge === "0" && result.baseline === "0" };
  }

  const { length } = killed.runs;
  const left = killed.runs.filter(({ overruled }) => !overruled);
  const hit = row(
    "other runs, hit by a kill while live",
    (run) => !run.overruled && wasHitLive(run),
  );

  return [
    row("runs in which a person stepped in", ({ overruled }) => overruled),
    { ...hit, target: String(left.length), met: left.every(wasHitLive) },
    none(row(`lost runs, of ${length}`, ({ missing }) => missing.length > 0)),
    none(row(`duplicate effects, of ${EFFECTS.length} kinds`, (run) => run.duplicates.length)),
    none(row("effects against a person's word", ({ against }) => against.length)),
    row("model requests", ({ modelRequests }) => modelRequests.all),
    {
      ...row("of those, sent twice", ({ modelRequests }) => modelRequests.repeated),
      target: "at most 1 per run and kill",
      met: ![...killed.runs, ...calm.runs].some(paidTooOften),
    },
  ];
}
