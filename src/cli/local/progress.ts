import { styleText } from "node:util";
import { callGist, UNFINISHED } from "../../domain/event-words.js";
import type { RunEvent } from "../../domain/events.js";
import { reproductionWords } from "../../domain/reproduction.js";
import { clip, stripAnsi } from "../../text/truncate.js";
import { duration, firstLine, shortSha } from "../../text/words.js";

/** Prints a line for each event that a person watching would want to see. */
export function progressPrinter(stream: NodeJS.WriteStream): (event: RunEvent) => void {
  const coloured = stream.isTTY && !process.env.NO_COLOR;

  return (event) => {
    const text = event.agent === "main" ? describe(event) : describeChild(event);
    if (!text) return;

    const line = clip(stripAnsi(text), (stream.columns || 120) - 1);
    const detail = line.startsWith("    ");
    stream.write(`${coloured && detail ? styleText("dim", line) : line}\n`);
  };
}

function describeChild(event: RunEvent): string | undefined {
  return event.type === "tool_started" ? `    ${event.agent}:${describe(event)}` : undefined;
}

function describe(event: RunEvent): string | undefined {
  switch (event.type) {
    case "setup_started":
      return event.commands.length > 0 ? `Setting up: ${event.commands.join("; ")}` : undefined;
    case "reproduction_tried":
      return reproductionWords(event.reproduction);
    case "conversation_started":
      return "Working";
    case "model_retried":
      return `  The model is retried in ${duration(event.waitMs)}: ${firstLine(event.reason)}`;
    case "tool_started":
      return `  ${event.name} ${callGist(event.arguments)}`.trimEnd();
    case "tool_finished": {
      const { status, text } = event.result;
      const telling =
        status !== "success" || /^(?:run_command|plan_commit|commit_changes)$/.test(event.name);
      return telling ? `    ${firstLine(text)}` : undefined;
    }
    case "verification_started":
      return `Verifying ${shortSha(event.commit)} in a fresh checkout`;
    case "gate_refused":
      return `  Not finished: ${UNFINISHED[event.reason]}`;
    default:
      return undefined;
  }
}
