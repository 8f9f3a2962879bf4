// Fetches a command's reports. The sandbox reads them, so that no link in them leads out of it.
import picomatch from "picomatch";
import { type Ledger, type LedgerProblem, MAX_ENTRIES } from "../../domain/ledger.js";
import type { TestProgress } from "../../domain/test-output.js";
import { ECOSYSTEMS } from "../../ecosystems/index.js";
import { readXmlReport, type XmlCase } from "../../ecosystems/shared/xml-report.js";
import type { Checkout } from "../../workspace/workspace.js";
import { type Account, TOO_LARGE } from "./account.js";
import { createEventReader, type EventReader } from "./events.js";
import type { Hooks } from "./hooks.js";
import { wholeLines } from "./lines.js";

const TIMEOUT_MS = 120_000;
const LARGEST_FILE = 64 * 1024 * 1024;
const WRITTEN = ECOSYSTEMS.flatMap(({ reporting }) => reporting.written);

/** A file's name starts with its time. A wrapper marks that its runner ran with an empty file. */
const READ_EVENTS = `
for file in *.ran; do [[ -f $file ]] && echo "ran \${file%.ran}"; done
find . -name '*.jsonl' -type f | sort | xargs grep -ah '' /dev/null`;

const LIST_FILES = `
find . -name .git -prune -o -name node_modules -prune -o -type f \\( "$@" \\) \\
  \\( -newer "$start" -exec printf 'new %s\\n' {} + -o -print \\) 2> /dev/null |
while IFS= read -r line; do
  if [[ $line == new* ]]; then echo "$line"
  elif [[ $line -ot $start ]]; then echo "old $line"
  else echo "new $line"; fi
done`;

const SEND_FILES = `for file; do echo "file $file"; head -c ${LARGEST_FILE + 1} "./$file" | base64 | fold -w 76; done`;
const FILES_AT_ONCE = 500;

export interface Source {
  checkout: Checkout;
  hooks: Hooks;
  signal: AbortSignal;
}

export interface WrittenFile {
  /** Absent for a file of forge.yml's `reports`. */
  runner?: string;
  cases: XmlCase[];
}

export interface Collected {
  hooked: Account;
  files: WrittenFile[];
  reports: Ledger["reports"];
  problems: LedgerProblem[];
}

/** `declared` is forge.yml's `reports`, and `runners` are those that the output shows. */
export async function collectReports(
  source: Source,
  declared: readonly string[],
  runners: readonly string[],
): Promise<Collected> {
  const { events, marked, problems } = await readEvents(source);
  const ran = new Set([...runners, ...marked]);

  async function ask(
    script: string,
    args: string[],
    onLine: (line: string) => void,
  ): Promise<void> {
    problems.push(...(await readLines(source, script, args, onLine)));
  }

  const wanted = [
    ...WRITTEN.filter(({ runner }) => ran.has(runner)).flatMap(({ runner, globs }) =>
      globs.map((glob) => ({ runner, glob, matches: matcherOf(glob) })),
    ),
    ...declared.map((glob) => ({ runner: undefined, glob, matches: matcherOf(glob) })),
  ];
  const found = { new: new Set<string>(), old: new Set<string>() };

  if (wanted.length > 0) {
    const names = wanted.flatMap(({ glob }) => ["-o", "-name", nameIn(glob)]).slice(1);

    await ask(`start=${source.hooks.reports}/start${LIST_FILES}`, names, (line) => {
      const path = line.slice("new ./".length);
      const list = line.startsWith("new ") ? found.new : found.old;
      if (wanted.some(({ matches }) => matches(path))) list.add(path);
    });
  }

  const read = await readFiles(source, [...found.new].sort());
  const files = read.files.map(({ path, cases }) => {
    const runner = wanted.find(({ matches }) => matches(path))?.runner;
    const nameOf = WRITTEN.find((it) => it.runner === runner)?.nameOf;
    return { runner, cases: nameOf ? cases.map((it) => ({ ...it, name: nameOf(it) })) : cases };
  });
  const reports = declared.map((glob) => ({ glob, state: stateOf(matcherOf(glob), found) }));

  return { hooked: events.finish(), files, reports, problems: problems.concat(read.problems) };
}

/** What the hooks have written so far. The command may still be running. */
export async function hookedProgress(source: Source): Promise<TestProgress> {
  return (await readEvents(source)).events.progress();
}

async function readEvents(
  source: Source,
): Promise<{ events: EventReader; marked: string[]; problems: LedgerProblem[] }> {
  const events = createEventReader(source.checkout.root);
  const marked: string[] = [];

  const script = `cd ${source.hooks.reports} 2> /dev/null || exit 0${READ_EVENTS}`;
  const problems = await readLines(source, script, [], (line) => {
    if (line.startsWith("ran ")) marked.push(line.slice(4));
    else events.push(line);
  });
  return { events, marked, problems };
}

/** A folder stands for the XML files in it. */
function matcherOf(glob: string): (path: string) => boolean {
  const pattern = glob.replace(/^\.?\/+|\/+$/g, "");
  const matches = picomatch(pattern, { dot: true });
  const isBelow = picomatch(`${pattern}/**/*.xml`, { dot: true });
  return (path) => matches(path) || isBelow(path);
}

/** A pattern for `find` that lets through at least the files that the glob matches. */
function nameIn(glob: string): string {
  return glob.endsWith(".xml") ? "*.xml" : "*";
}

function stateOf(
  matches: (path: string) => boolean,
  found: Record<"new" | "old", Set<string>>,
): Ledger["reports"][number]["state"] {
  if ([...found.new].some(matches)) return "written";
  return [...found.old].some(matches) ? "stale" : "missing";
}

async function readFiles(
  source: Source,
  paths: readonly string[],
): Promise<{ files: { path: string; cases: XmlCase[] }[]; problems: LedgerProblem[] }> {
  const files: { path: string; cases: XmlCase[] }[] = [];
  const problems: LedgerProblem[] = [];
  let open: { path: string; base64: string[] } | undefined;
  let size = 0;

  function close(): void {
    if (!open) return;

    const { path } = open;
    const bytes = Buffer.from(open.base64.join(""), "base64");
    open = undefined;
    if (bytes.length > LARGEST_FILE || size > MAX_ENTRIES) return void problems.push(TOO_LARGE);

    const report = readXmlReport(bytes, source.checkout.root);
    if (report.ok) files.push({ path, cases: report.cases });
    else problems.push({ kind: "malformed_report", message: `${path} ${report.problem}` });
    size += report.ok ? report.cases.length : 0;
  }

  function read(line: string): void {
    if (!line.startsWith("file ")) return void open?.base64.push(line);

    close();
    open = { path: line.slice("file ".length), base64: [] };
  }

  for (let at = 0; at < paths.length; at += FILES_AT_ONCE) {
    const some = paths.slice(at, at + FILES_AT_ONCE);
    problems.push(...(await readLines(source, SEND_FILES, some, read)));
    close();
  }
  return { files, problems };
}

/** Runs a script of Forge's own. Returns a problem unless all that it printed was read. */
async function readLines(
  { checkout, signal }: Source,
  script: string,
  args: readonly string[],
  onLine: (line: string) => void,
): Promise<LedgerProblem[]> {
  const stream = wholeLines((text) => {
    for (const line of text.split("\n")) onLine(line);
  });

  // The checkout's own programs come first on its PATH.
  const line = `PATH=/usr/bin:/bin:$PATH; export LC_ALL=C; ${script}`;
  const options = { args, timeoutMs: TIMEOUT_MS, signal, onOutput: stream.add };
  const { ending } = await checkout.run(line, { ...options, services: "none" });
  signal.throwIfAborted();

  return stream.end() && ending === "exited" ? [] : [TOO_LARGE];
}
