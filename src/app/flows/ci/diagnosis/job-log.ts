// An Actions job's log: steps that each begin with a "##[group]Run …" header.
import { detached } from "../../../../text/truncate.js";
import { eachLine } from "./lines.js";
import { type Findings, type OutputScan, type Redact, scanOutput } from "./output.js";

const HEADER = "##[group]Run ";
const LONGEST_HEADER = 300;
const MOST_FAILED_STEPS = 4;
const EXIT = /^##\[error\]Process completed with exit code (\d+)/;
const ACTION = /^(?:[\w.-]+\/[\w./-]+@\S+|\.\/\.github\/\S+|docker:\/\/\S+)$/;

export interface FailedStep extends Findings {
  title: string;
  /** As the log gives it, so no more to be trusted than the rest. Absent for an action. */
  script?: { command: string; shell: string };
  /** Its header, such as "Run owner/name@v1", where it is no script. */
  action?: string;
  exitCode?: number;
  hasError: boolean;
}

interface Step extends Pick<FailedStep, "title" | "script" | "exitCode" | "hasError"> {
  scan: OutputScan;
}

/** Reads the log once, in bounded memory. `stepName` is the step that GitHub says failed. */
export async function readJobLog(
  chunks: AsyncIterable<string> | Iterable<string>,
  redact: Redact,
  stepName?: string,
): Promise<FailedStep> {
  const newStep = (title: string): Step => ({ title, scan: scanOutput(redact), hasError: false });
  const failed: Step[] = [];
  let step = newStep("Set up job");
  let header: string[] | undefined;
  let cleaningUp = false;

  function output(line: string): void {
    step.scan.push(line);
    if (!line.startsWith("##[error]")) return;

    const exit = EXIT.exec(line);
    if (exit) step.exitCode = Number(exit[1]);
    step.hasError = true;
  }

  function closeStep(): void {
    if (step.hasError) failed.push(step);
    if (failed.length > MOST_FAILED_STEPS) failed.shift();
  }

  /** A script can print a group of this name too. Only the runner's says what it runs. */
  function closeHeader(lines: string[]): void {
    const title = lines[0]?.slice(HEADER.length) ?? "";
    const script = scriptOf(lines);
    header = undefined;

    if (script || ACTION.test(title)) {
      closeStep();
      step = { ...newStep(`Run ${title}`), script };
    } else {
      lines.forEach(output);
    }
  }

  await eachLine(chunks, (line) => {
    if (header) {
      if (line !== "##[endgroup]") header.push(detached(line));
      if (line === "##[endgroup]" || header.length > LONGEST_HEADER) closeHeader(header);
    } else if (line.startsWith(HEADER)) {
      header = [detached(line)];
      cleaningUp = false;
    } else {
      cleaningUp ||= line === "Post job cleanup.";
      if (!cleaningUp || line.startsWith("##[error]")) output(line);
    }
  });
  if (header) closeHeader(header);
  closeStep();

  // An earlier step may have been allowed to fail, so the last to exit badly is the best guess.
  const { title, script, exitCode, hasError, scan } =
    failed.find((it) => it.title === stepName) ??
    failed.findLast((it) => it.exitCode !== undefined) ??
    failed.at(-1) ??
    step;

  return {
    ...scan.finish(),
    title: redact(stepName ?? title),
    script: script && { command: redact(script.command), shell: redact(script.shell) },
    action: script ? undefined : redact(title),
    exitCode,
    hasError,
  };
}

function scriptOf(header: string[]): FailedStep["script"] {
  const end = header.findLastIndex((line) => line.startsWith("shell: "));
  if (end < 2) return undefined;

  const shell = header[end]?.slice("shell: ".length) ?? "";
  return { command: header.slice(1, end).join("\n").trim(), shell };
}
