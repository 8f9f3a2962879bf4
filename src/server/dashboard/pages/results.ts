import { html } from "hono/html";
import type { Period, Results } from "../../../store/queries/results.js";
import { dollars } from "../views/run-words.js";
import { type Chart, chart } from "./chart.js";
import { layout } from "./layout.js";
import {
  address,
  emptyState,
  figures,
  type Html,
  priceAdvice,
  repositoryPicker,
  tabs,
} from "./pieces.js";

export interface ResultList {
  repository: string | undefined;
  names: string[];
  period: Period;
  results: Results[];
  /** Some of the period's replies have no price. */
  unpriced: boolean;
}

type Figure = Exclude<keyof Results, "start">;

const LABELS: Record<Period, Intl.DateTimeFormatOptions> = {
  week: { month: "short", day: "numeric" },
  month: { month: "short", year: "numeric" },
};

export function resultsPage(list: ResultList): Html {
  const { repository: chosen, names, period, results } = list;
  const periods = (["week", "month"] as const).map((each) => ({
    label: `${results.length} ${each}s`,
    href: address("/results", { repository: chosen, period: each }),
    current: each === period,
  }));
  const picker = { path: "/results", names, chosen, offersAll: true, kept: { period } };
  const isEmpty = results.every(({ start: _start, ...rest }) => !Object.values(rest).some(Boolean));

  return layout(
    { title: "Results", section: "Results" },
    html`<h1>Results</h1>
      ${names.length > 0 && html`<div class="toolbar">${tabs("Period", periods)}${repositoryPicker(picker)}</div>`}
      ${list.unpriced && html`<div class="note warn">${priceAdvice()}</div>`}
      ${
        isEmpty
          ? emptyState(
              "No results in this period",
              "Merged and closed pull requests, revisions, repairs and cost are charted here.",
            )
          : html`<div class="card">${totals(results)}</div>
              <div class="charts">${chartsOf(list).map(chart)}</div>`
      }`,
  );
}

function totals(results: Results[]): Html {
  const sum = (name: Figure): number => results.reduce((total, it) => total + it[name], 0);
  const merged = sum("merged");
  // Nothing spent may only mean that the price is unknown, so it is not shown as $0.00.
  const usd = sum("usd");
  const decided = merged + sum("closed");

  return figures([
    ["Merged", `${merged} of ${decided}`],
    ["Merge rate", decided > 0 ? `${Math.round((100 * merged) / decided)}%` : "–"],
    ["Spent", usd > 0 ? dollars(usd) : "–"],
    ["Per merged PR", usd > 0 && merged > 0 ? dollars(usd / merged) : "–"],
  ]);
}

function chartsOf({ results, period }: ResultList): Chart[] {
  const dates = new Intl.DateTimeFormat("en-US", { ...LABELS[period], timeZone: "UTC" });
  const labels = results.map(({ start }) => dates.format(new Date(start)));
  const counted = { labels, unit: 1, format: (value: number) => value.toLocaleString("en-US") };
  const of = (name: string, figure: Figure, colour: string): Chart["series"][number] => ({
    name,
    colour,
    values: results.map((it) => it[figure]),
  });
  const costs = results.map(({ usd, merged }) => (usd > 0 && merged > 0 ? usd / merged : null));

  return [
    {
      ...counted,
      title: "Forge's pull requests",
      about: "",
      series: [of("Merged", "merged", "good"), of("Closed", "closed", "plain")],
    },
    {
      title: "Cost per merged PR",
      about: `All of a ${period}'s spending, over its merges.`,
      labels,
      unit: 0.01,
      format: dollars,
      series: [{ name: "Cost", colour: "accent", values: costs }],
    },
    {
      ...counted,
      title: "Revise rounds",
      about: "Runs that addressed a review.",
      series: [of("Rounds", "revisions", "busy")],
    },
    {
      ...counted,
      title: "CI repairs",
      about: "Runs that worked on a failing check.",
      series: [of("Repairs", "repairs", "busy")],
    },
    {
      ...counted,
      title: "Lessons repeated",
      about: "A reviewer had to say it again.",
      series: [of("Repeats", "repeats", "warn")],
    },
  ];
}
