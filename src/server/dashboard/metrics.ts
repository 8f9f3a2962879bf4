// Read from the database at each scrape: workers have no port, and every web process agrees.
import { AggregatorRegistry, type Registry } from "prom-client";
import type { RunResult } from "../../app/shared/request.js";
import type { Db } from "../../store/database/db.js";
import { readBacklogs, readCounters } from "../../store/queries/measures.js";
import { countLiveRuns } from "../../store/queries/run-views.js";
import { type Counter, TOOL_SECONDS } from "../../store/queries/tallies.js";

interface Sample {
  metricName?: string;
  labels: Record<string, string | number>;
  value: number;
}

// Known labels are reported from zero, so that a rate sees the first increase.
const RESULTS: RunResult[] = [
  "published",
  "draft",
  "unchanged",
  "stopped",
  "failed",
  "unpublished",
  "verified",
  "checks_fail",
  "needs_person",
];
const LIVE_STATES = ["queued", "running", "waiting"];
const TOKEN_KINDS = ["input", "cached_input", "output"];

const TOOL_DURATION = "forge_tool_duration_seconds";

export async function readMetrics(db: Db): Promise<Registry> {
  const backlogs = await readBacklogs(db);
  const live = new Map((await countLiveRuns(db)).map(({ state, runs }) => [state as string, runs]));
  const counters = await readCounters(db);

  const sums = new Map(counters.map(({ name, label, value }) => [`${name} ${label}`, value]));
  const sum = (name: Counter["name"], label = ""): number => sums.get(`${name} ${label}`) ?? 0;
  const calls = counters.filter(({ name }) => name.startsWith("tool_"));
  const tools = [...new Set(calls.map(({ label }) => label))];

  const families = [
    {
      name: "forge_queue_depth",
      type: "gauge",
      help: "Jobs that are due and wait for a worker.",
      values: backlogs.map(({ queue, jobs }) => ({ labels: { queue }, value: jobs })),
    },
    {
      name: "forge_queue_wait_seconds",
      type: "gauge",
      help: "How long the oldest of those jobs has waited.",
      values: backlogs.map(({ queue, seconds }) => ({ labels: { queue }, value: seconds })),
    },
    {
      name: "forge_runs_live",
      type: "gauge",
      help: "Runs that have not finished.",
      values: LIVE_STATES.map((state) => ({ labels: { state }, value: live.get(state) ?? 0 })),
    },
    {
      name: "forge_runs_total",
      type: "counter",
      help: "Finished runs.",
      values: RESULTS.map((outcome) => ({ labels: { outcome }, value: sum("runs", outcome) })),
    },
    {
      name: "forge_tokens_total",
      type: "counter",
      help: "Tokens that runs have used. The kinds do not overlap.",
      values: TOKEN_KINDS.map((kind) => ({ labels: { kind }, value: sum("tokens", kind) })),
    },
    {
      name: "forge_cost_usd_total",
      type: "counter",
      help: "Dollars that runs have paid for the model, where its price is known.",
      values: [{ labels: {}, value: sum("usd") }],
    },
    {
      name: "forge_tool_errors_total",
      type: "counter",
      help: "Tool calls that ended in an error.",
      values: tools.map((tool) => ({ labels: { tool }, value: sum("tool_errors", tool) })),
    },
    {
      name: TOOL_DURATION,
      type: "histogram",
      help: "How long tool calls took.",
      values: tools.flatMap((tool) => histogramOf(tool, (name) => sum(name, tool))),
    },
  ];

  // The library's one way to report figures that were counted elsewhere.
  return AggregatorRegistry.aggregate([families.map((it) => ({ ...it, aggregator: "sum" }))]);
}

function histogramOf(tool: string, sum: (name: Counter["name"]) => number): Sample[] {
  const samples: Sample[] = [];
  let calls = 0;

  for (const bound of TOOL_SECONDS) {
    calls += sum(`tool_calls_within_${bound}`);
    const labels = { tool, le: Number.isFinite(bound) ? bound : "+Inf" };
    samples.push({ metricName: `${TOOL_DURATION}_bucket`, labels, value: calls });
  }

  return [
    ...samples,
    { metricName: `${TOOL_DURATION}_sum`, labels: { tool }, value: sum("tool_seconds") },
    { metricName: `${TOOL_DURATION}_count`, labels: { tool }, value: calls },
  ];
}
