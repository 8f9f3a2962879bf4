// TAP as node:test, node-tap and tape write it. A point under its own "# Subtest:" heading is a
// test, and so is one under no heading at all. Any other point is an assertion, whose name may
// change with its result, so it counts towards the test around it.

import { MAX_ENTRIES } from "../../../domain/ledger.js";
import { detached } from "../../../text/truncate.js";
import { type Blocks, type Parser, testId } from "../../shared/output/parser.js";
import type { Problem, Tally } from "../../shared/output/tally.js";
import type { Wording } from "../../shared/output/wording.js";
import { failScript, readCount } from "./node-test.js";
import { isScriptName } from "./scripts.js";

const SUBTEST = /^( *)# Subtest: (.+)$/;
const POINT = /^( *)(ok|not ok) \d+(?: -)?(?: (.*))?$/;
/** A subtest's plan or duration. Left loose, these would pass for a failing file's own output. */
const BOOKKEEPING = /^ +(?:1\.\.\d+(?: #|$)|# time=)/;

interface Subtest {
  name: string;
  indent: number;
  hasSubtests?: boolean;
  hasAssertions?: boolean;
  hasFailure?: boolean;
}

export function tapParser(tally: Tally, blocks: Blocks): Parser {
  let open: Subtest[] = [];
  let started = false;
  let isNode = false;
  let sawPoint = false;
  /** tape announces each test in a comment, and node:test relays a file's output in comments. */
  let comments: string[] = [];
  let heading: { text: string; id?: string } | undefined;
  const timesHeaded = new Map<string, number>();
  let details: { indent?: number; lines: string[]; done?: (lines: string[]) => void } | undefined;

  function nameOf(title: string): string {
    const name = title.replaceAll("\\#", "#");
    return isScriptName(name) ? tally.relative(name) : name;
  }

  /** Two of tape's tests may share a name, and the failure of one must not stand for the other. */
  function idOfHeading(): string | undefined {
    if (!heading || heading.id) return heading?.id;

    const times = (timesHeaded.get(heading.text) ?? 0) + 1;
    if (timesHeaded.size < MAX_ENTRIES) timesHeaded.set(detached(heading.text), times);

    heading.id = times === 1 ? heading.text : `${heading.text} (${times})`;
    return heading.id;
  }

  function endDetails(): void {
    details?.done?.(details.lines);
    details = undefined;
  }

  function endRun(): void {
    endDetails();
    if (sawPoint) tally.ran(isNode ? "node:test" : "tap");
    sawPoint = isNode = false;
    open = [];
    heading = undefined;
  }

  function readDetails(line: string): boolean {
    if (!details) return false;

    const text = line.trim();
    const indent = line.search(/\S/);

    if (details.indent === undefined) {
      if (text === "---") details.indent = indent;
      else endDetails();
      return text === "---";
    }

    const inside = text === "" || indent >= details.indent;
    if (!inside || (text === "..." && indent === details.indent)) endDetails();
    else if (text.startsWith("duration_ms: ")) isNode = true;
    else if (details.done) blocks.addBounded(details.lines, line.slice(details.indent));
    return inside;
  }

  function readPoint([, space = "", result, text = ""]: RegExpExecArray): void {
    const [title = "", directive = ""] = text.split(/(?:^| )# (?=skip|todo|time=)/i);
    const own = open.find(({ indent }) => indent === space.length);
    open = open.filter(({ indent }) => indent < space.length);

    const parent = open.at(-1);
    const around = open.map(({ name }) => name);
    const id = own
      ? testId(...around, own.name)
      : testId(...around) || idOfHeading() || nameOf(title);
    const status = /^(?:skip|todo)/i.test(directive)
      ? "skipped"
      : result === "ok"
        ? "passed"
        : "failed";
    const standsAlone = !own && !parent && !heading && id !== "";

    sawPoint = true;
    details = { lines: [] };
    if (parent && !own) parent.hasAssertions = true;

    if (status === "failed") {
      for (const each of open) each.hasFailure = true;
      if (standsAlone || (own && !own.hasFailure && !isScriptName(id))) tally.row({ id, status });
      if (!own?.hasFailure) details.done = explainer(id, title, Boolean(own && !parent), directive);
    } else if (own ? !own.hasSubtests || own.hasAssertions : !parent && id) {
      tally[own || standsAlone ? "row" : "test"]({ id, status });
    }
    comments = [];
  }

  function explainer(
    id: string,
    title: string,
    outermost: boolean,
    directive: string,
  ): (lines: string[]) => void {
    if (!outermost || !isScriptName(id))
      return (lines) => tally.failed(id, problemIn(lines, title, tally.wording));

    const output = comments.length > 0 ? comments : blocks.takeLoose();
    return (lines) =>
      failScript(tally, id, overrun(id, directive, lines) ?? (output.length > 0 ? output : lines));
  }

  return {
    end: endRun,

    read(line) {
      if (readDetails(line)) return true;

      const subtest = SUBTEST.exec(line);
      const point = POINT.exec(line);

      if (/^TAP version \d+$|^1\.\.\d+$/.test(line)) {
        endRun();
        started = true;
      } else if (subtest) {
        const [, space = "", title = ""] = subtest;
        started = true;
        open = open.filter(({ indent }) => indent < space.length);
        for (const each of open) each.hasSubtests = true;
        open.push({ name: nameOf(title), indent: space.length });
      } else if (started && point) {
        blocks.close();
        readPoint(point);
      } else if (started && line.startsWith("# ")) {
        if (readCount(tally, line)) return true;
        heading = { text: line.slice(2) };
        blocks.addBounded(comments, heading.text);
        return false;
      } else {
        return started && BOOKKEEPING.test(line);
      }
      return true;
    },
  };
}

/** node-tap kills a file at its time limit, and says so only by giving both times. */
function overrun(path: string, directive: string, details: string[]): string[] | undefined {
  const limit = Number(details.find((line) => line.startsWith("timeout: "))?.split(" ")[1]);
  const took = Number(/^time=([\d.]+)ms/.exec(directive)?.[1]);

  return limit > 0 && took >= limit ? [`${path} timed out after ${limit} ms`] : undefined;
}

function problemIn(lines: string[], title: string, wording: Wording): Problem {
  function field(name: string): string | undefined {
    const index = lines.findIndex((line) => line.trimStart().startsWith(`${name}: `));
    const value = lines[index]?.trim().slice(name.length + 2);
    return /^[|>]-?$/.test(value ?? "")
      ? lines[index + 1]?.trim()
      : value?.replace(/^(['"])(.*)\1$/, "$2");
  }

  const message = [field("name"), field("error") ?? title].filter(Boolean).join(": ");
  const compared = field("operator") ?? field("compare") ?? field("diff");
  const stack = lines.findIndex((line) => /^\s*stack: /.test(line));
  const frames = stack < 0 ? {} : wording.placeIn(lines.slice(stack));

  return { lines, message, ...frames, otherwise: compared ? "assertion" : undefined };
}
