import {
  type CiReader,
  left,
  PREPARATION,
  READS_NOTHING,
  type Reading,
  TESTS,
} from "../shared/ci.js";

const FORMATTED = 'test -z "$(gofmt -l . | tee /dev/stderr)"';

const OTHER_TESTS = / --?(?:tags|fuzz)[ =]\S+| -args .*/g;

export const goCi: CiReader = {
  ...READS_NOTHING,
  read,
  hooks: {
    "go-fmt": { line: "gofmt -l", types: ["go"], walks: true },
    "go-vet": { line: "go vet ./...", types: ["go"], walks: true },
  },
  installerVariables: [
    /^GO(?:PROXY|FLAGS|OS|ARCH|PATH|BIN|ROOT|TOOLCHAIN|(?:MOD)?CACHE|SUMDB|PRIVATE)=/,
  ],
};

function read(words: readonly string[]): Reading | undefined {
  const line = words.join(" ");

  if (/^(?:(?:rich)?go test|gotestsum|ginkgo)(?: |$)/.test(line))
    return { kind: "check", suite: TESTS, extras: line.match(OTHER_TESTS)?.join("").trim() };
  if (/^go vet\b/.test(line)) return { kind: "check", suite: "vet" };

  // gofmt names the files that it would change, and exits with 0 all the same.
  if (/^(?:gofmt|go fmt)(?: |$)/.test(line)) {
    const command = words.includes("-s") ? FORMATTED.replace("-l", "-s -l") : FORMATTED;
    return { kind: "check", suite: "format", command, unsafeAsWritten: /^go fmt| -w\b/.test(line) };
  }

  if (/^go (?:get|install|build|version|env|list|mod (?:download|verify)|tool cover)\b/.test(line))
    return PREPARATION;
  if (/^go (?:generate|mod|fix)\b/.test(line)) return left("rewrites");
  return /^go run \S+@/.test(line) ? left("network") : undefined;
}
