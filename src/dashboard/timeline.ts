// Turns a stretch of a run's log into the rows of its timeline.
import { callGist, UNFINISHED } from "../core/event-words.js";
import type { RunEvent } from "../core/events.js";
import type { CommandRecord } from "../core/evidence.js";
import { isRecord, parseJson } from "../core/json.js";
import { reproductionWords } from "../core/reproduction.js";
import { count, firstLine, shortSha } from "../core/words.js";
import { verdictOf } from "../report/wording.js";
import { span, type Tone } from "./run-words.js";

export interface Entry {
  seq: number;
  at: string;
  agent: string;
  kind: "model" | "tool" | "forge";
  title: string;
  gist?: string;
  /** A word on how it went, unless it simply went well. */
  flag?: { label: string; tone: Tone };
  durationMs?: number;
  usd?: number;
  details?: { label: string; text: string }[];
}

type Content = Omit<Entry, "seq" | "at" | "agent">;

/** A call and its result are one row. `underway`: the run is working, and its log ends here. */
export function entriesOf(events: readonly RunEvent[], underway: boolean): Entry[] {
  const entries: Entry[] = [];
  const open = new Map<string, Entry>();

  for (const event of events) {
    const content = contentOf(event, underway && event === events.at(-1));
    if (!content) continue;

    const entry = { seq: event.seq, at: event.at, agent: event.agent, ...content };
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
      return { ...told("Model", event.message), kind: "model", flag: FAILED };
    case "tool_started":
      return { kind: "tool", title: event.name, ...argumentsOf(event.arguments) };
    case "tool_finished": {
      const { status, text } = event.result;
      const flags = { success: undefined, error: FAILED, blocked: WAITS };

      return {
        kind: "tool",
        title: event.name,
        gist: firstLine(text),
        flag: flags[status],
        durationMs: event.durationMs,
        details: [{ label: "Result", text }],
      };
    }
    default:
      return milestoneOf(event);
  }
}

const FAILED = { label: "error", tone: "bad" } as const;
const BLOCKED = { label: "blocked", tone: "bad" } as const;
const WAITS = { label: "waits", tone: "warn" } as const;

function milestoneOf(event: RunEvent): Content | undefined {
  switch (event.type) {
    case "run_started":
      return told("Started", event.task.goal);
    case "setup_started":
      return event.commands.length > 0 ? told("Setting up", event.commands.join("; ")) : undefined;
    case "setup_finished":
      return event.commands.length > 0 ? ran("Set up", "", event.commands) : undefined;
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
      return { ...told("Asked a person", event.request.summary), flag: WAITS };
    case "verification_started":
      return told("Verifying", `${shortSha(event.commit)} in a fresh checkout`);
    case "verification_finished": {
      const { title, explanation } = verdictOf(event.evidence);
      const records = event.evidence.results.map(({ after }) => after);
      return ran(title, explanation, records);
    }
    case "gate_refused":
      return told("Not finished", UNFINISHED[event.reason]);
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
    durationMs: records.reduce((total, { durationMs }) => total + durationMs, 0),
    details: records.map(({ command, output }) => ({ label: command, text: output })),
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
