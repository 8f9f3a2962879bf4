import {
  type CiReader,
  left,
  PREPARATION,
  READS_NOTHING,
  type Reading,
  TESTS,
} from "../shared/ci.js";

const LINTERS: Readonly<Record<string, RegExp>> = {
  rubocop: /["']rubocop[\w-]*["']/,
  standardrb: /["']standard["']/,
};

const OTHER_TESTS = / (?:--tag|-t|--pattern|-P)[ =][^~\s]\S*/g;

/** `gems` is the text of the Gemfile and the gemspec. */
export function rubyCi(launcher: string, gems: string): CiReader {
  function read(words: readonly string[]): Reading | undefined {
    const line = words.join(" ").replace(/^bundle exec /, "");
    if (/^(?:gem push|rake release)\b/.test(line)) return left("publishes");
    if (/^(?:bundle|gem)(?: (?:install|config|check|update)\b|$)/.test(line)) return PREPARATION;

    const call = line.replace(/^(?:ruby(?: -\S+)* )?(?:\.\/)?(?:(?:bin|exe)\/)?/, "");
    if (/^(?:rspec\b|rake$|(?:rake|rails) (?:test|spec)(?: |$))/.test(call))
      return { kind: "check", suite: TESTS, extras: call.match(OTHER_TESTS)?.join("").trim() };

    const linter = Object.keys(LINTERS).find((it) => call.split(" ").slice(0, 2).includes(it));
    if (!linter || !LINTERS[linter]?.test(gems)) return undefined;

    // Without its options, of which some rewrite files.
    return { kind: "check", suite: linter, command: launcher + linter, unsafeAsWritten: true };
  }

  return { ...READS_NOTHING, read, installerVariables: [/^(?:BUNDLE|GEM)_\w+=/] };
}
