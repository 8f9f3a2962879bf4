// Turns a stretch of a run's log into the rows of its timeline.

import { assessEvidence, standing } from "../../../app/report/assessment.js";
import { verdictOf } from "../../../app/report/headline.js";
import { independentTally, opinionWords } from "../../../app/report/independent.js";
import { shortfall } from "../../../app/report/wording.js";
import { callGist, UNFINISHED } from "../../../domain/event-words.js";
import type { RunEvent } from "../../../domain/events.js";
import type { CommandRecord } from "../../../domain/evidence.js";
import { disagreements } from "../../../domain/independent.js";
import { reproductionWords } from "../../../domain/reproduction.js";
import type { ToolResult } from "../../../domain/tool-result.js";
import { isRecord, parseJson } from "../../../text/json.js";
import { count, firstLine, shortSha } from "../../../text/words.js";
import { type Badge, span } from "./run-words.js";

export interface Entry {
  seq: number;
  at: string;
  agent: string;
  kind: "model" | "tool" | "forge";
  title: string;
  gist?: string;
  /** A word on how it went, unless it simply went well. */
  flag?: Badge;
  durationMs?: number;
  usd?: number;
  details?: { label: string; text: string }[];
}

type Content = Omit<Entry, "seq" | "at" | "agent">;

/**
 * A call and its result are one row. `underway`: the run is working, and its log ends here.
 * `lengths` are those of the steps whose events do not hold theirs, by `seq`.
 */
export function entriesOf(
  events: readonly RunEvent[],
  underway: boolean,
  lengths: ReadonlyMap<number, number> = new Map(),
): Entry[] {
  const entries: Entry[] = [];
  const open = new Map<string, Entry>();

  for (const event of events) {
    const content = contentOf(event, underway && event === events.at(-1));
    if (!content) continue;

    const { seq, at, agent } = event;
    const entry = { seq, at, agent, durationMs: lengths.get(seq), ...content };
    const key = "callId" in event ? `${event.agent} ${event.callId}` : "";
    const call = event.type === "tool_finished" ? open.get(key) : undefined;

    if (call) {
      const { flag, durationMs, details = [] } = content;
      Object.assign(call, { flag, durationMs, details: [...(call.details ?? []), ...details] });
      open.delete(key);
    } else {
      entries.push(entry);
      if (event.type === "tool_started") open.set(key, entry);
    }
  }

  if (underway) for (const call of open.values()) call.flag = { label: "running", tone: "busy" };
  return entries;
}

function contentOf(event: RunEvent, isLatest: boolean): Content | undefined {
  switch (event.type) {
    case "model_requested":
      return isLatest
        ? { kind: "model", title: "Model", flag: { label: "thinking", tone: "busy" } }
        : undefined;
    case "model_replied": {
      const { text, calls, usage, costUsd } = event.reply;
      const tokens =
        `${count(usage.inputTokens, "token")} in (${usage.cachedTokens.toLocaleString("en-US")} cached), ` +
        `${usage.outputTokens.toLocaleString("en-US")} out`;

      return {
        kind: "model",
        title: "Model",
        gist: firstLine(text) || count(calls.length, "tool call"),
        durationMs: event.durationMs,
        usd: costUsd,
        details: [
          { label: "Reply", text },
          { label: "Usage", text: tokens },
        ],
      };
    }
    case "model_retried":
      return {
        ...told("Model", `Tried again after ${span(event.waitMs)}: ${event.reason}`),
        kind: "model",
        flag: { label: "retried", tone: "warn" },
      };
    case "model_failed":
      return {
        ...told("Model", event.message),
        kind: "model",
        flag: FAILED,
        durationMs: event.durationMs,
      };
    case "tool_started":
      return { kind: "tool", title: event.name, ...argumentsOf(event.arguments) };
    case "tool_finished": {
      const { text } = event.result;

      return {
        kind: "tool",
        title: event.name,
        gist: firstLine(text),
        flag: resultFlag(event.result),
        durationMs: event.durationMs,
        details: [{ label: "Result", text }],
      };
    }
    default:
      return milestoneOf(event);
  }
}

const FAILED = { label: "error", tone: "bad" } as const;
const TIMED_OUT = { label: "timed out", tone: "bad" } as const;
const BLOCKED = { label: "blocked", tone: "bad" } as const;
const HELD = { label: "held", tone: "warn" } as const;

const DOUBTED = { label: "needs a look", tone: "warn" } as const;
const VERDICT_FLAGS = {
  success: undefined,
  failure: { label: "failed", tone: "bad" },
  needs_person: DOUBTED,
} as const;

/** To the model, a command that fails is an answer and no error. */
function resultFlag({ status, errorType, metadata }: ToolResult): Entry["flag"] {
  if (status === "blocked") return HELD;
  if (status === "error") return errorType === "timeout" ? TIMED_OUT : FAILED;
  return metadata?.exitCode ? exited(metadata.exitCode) : undefined;
}

function commandsFlag(records: readonly CommandRecord[]): Entry["flag"] {
  const failed = records.find(({ status }) => status !== "passed");
  if (!failed) return undefined;

  if (failed.status === "timed_out") return TIMED_OUT;
  return failed.exitCode ? exited(failed.exitCode) : FAILED;
}

function exited(code: string | number | boolean): Entry["flag"] {
  return { label: `exit ${code}`, tone: "bad" };
}

function milestoneOf(event: RunEvent): Content | undefined {
  switch (event.type) {
    case "run_started":
      return told("Started", event.task.goal);
    case "setup_started":
      return event.commands.length > 0 ? told("Setting up", event.commands.join("; ")) : undefined;
    case "setup_finished": {
      const flag = commandsFlag(event.commands);
      return event.commands.length > 0 ? { ...ran("Set up", "", event.commands), flag } : undefined;
    }
    case "reproduction_tried":
      return told("CI failure", reproductionWords(event.reproduction));
    case "conversation_started":
      return { kind: "forge", title: "Briefed", details: [{ label: "Task", text: event.text }] };
    case "user_message":
      return told("Told the model", event.text);
    case "message_received":
      return told(event.message.author, event.message.text || event.message.kind);
    case "snapshot_refused":
      return { ...told("Changes not saved", event.message), flag: BLOCKED };
    case "commit_planned": {
      const reasons = event.plan.blockers.map(({ message }) => message).join("\n");
      return reasons ? { ...told("Commit", reasons), flag: BLOCKED } : undefined;
    }
    case "committed":
      return told(`Committed ${shortSha(event.commit.sha)}`, event.commit.message);
    case "review_requested":
      return { ...told("Asked a person", event.request.summary), flag: HELD };
    case "verification_started":
      return told("Verifying", `${shortSha(event.commit)} in a fresh checkout`);
    case "verification_finished": {
      const { title, explanation } = verdictOf(event.evidence);
      const records = event.evidence.results.map(({ after }) => after);
      const flag = VERDICT_FLAGS[standing(assessEvidence(event.evidence))];
      return { ...ran(title, explanation, records), flag };
    }
    case "tester_finished":
      return told("Independent tester", event.lack ?? `It submitted ${event.suite?.check}`);
    case "independent_tests_run": {
      const details = event.tests.map((test) => ({
        label: test.name,
        text: test.objection ?? `It ${opinionWords(test)}.`,
      }));
      const flag = disagreements(event).length > 0 ? DOUBTED : undefined;
      const gist = independentTally(event);
      return { kind: "forge", title: "Independent tests", gist, flag, details };
    }
    case "gate_refused":
      return {
        ...told("Not finished", UNFINISHED[event.reason]),
        flag: { label: "sent back", tone: "warn" },
      };
    case "work_reopened":
      return told("Retried", "The work goes on from where the model failed.");
    case "replayed":
      return told("Replayed", `onto ${shortSha(event.start.commit)}`);
    case "commits_signed": {
      const twins = Object.entries(event.ids).map((ids) => ids.map(shortSha).join(" is now "));
      return told("Signed by GitHub", twins.join(", "));
    }
    case "pushed":
      return told("On GitHub", `${shortSha(event.commit)} is on ${event.branch}`);
    case "published":
      return told("Published", event.url);
    case "work_finished": {
      const why = shortfall(event.outcome);
      const flag = event.outcome.ending.kind === "failed" ? FAILED : undefined;
      return why ? { ...told("Ended early", why), flag } : undefined;
    }
    case "patch_saved":
      return told("Saved a patch", "The work was not pushed.");
    default:
      return undefined;
  }
}

const GIST_ROOM = 60;

function told(title: string, text: string): Content {
  const gist = firstLine(text);
  const isWhole = gist === text.trim() && gist.length <= GIST_ROOM;

  return { kind: "forge", title, gist, details: isWhole ? [] : [{ label: "In full", text }] };
}

function ran(title: string, gist: string, records: readonly CommandRecord[]): Content {
  return {
    kind: "forge",
    title,
    gist,
    details: records.map((record) => ({
      label: [record.command, commandsFlag([record])?.label, span(record.durationMs)]
        .filter(Boolean)
        .join(" · "),
      text: record.output.trim() ? record.output : "(no output)",
    })),
  };
}

/** One block for each argument, so that code reads as code and not as a JSON string. */
function argumentsOf(json: string): Pick<Content, "gist" | "details"> {
  const values = parseJson(json);
  if (!isRecord(values)) return { details: [{ label: "Arguments", text: json }] };

  const details = Object.entries(values).map(([label, value]) => ({
    label,
    text: typeof value === "string" ? value : JSON.stringify(value, null, 2),
  }));
  return { gist: callGist(json), details };
}
