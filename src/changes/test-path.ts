const TEST_DIRECTORY =
  /(?:^|\/)(?:tests?|specs?|e2e|cypress|testdata|__tests__|__mocks__|__snapshots__|__fixtures__)\//i;
/** Gradle source sets such as `src/androidTest`. */
const TEST_SOURCE_SET = /(?:^|\/)src\/[a-z]+Test\//;

const TEST_NAMES: readonly RegExp[] = [
  /[._-](?:test|spec|test-d)\.[cm]?[jt]sx?$/,
  /\.cy\.[jt]sx?$/,
  /^tests?\.(?:[cm]?[jt]sx?|py|rs)$/,
  /^test[_-].*\.(?:py|[cm]?js)$|^conftest\.py$/,
  /_(?:tests?|spec)\.(?:py|go|rs|rb|exs|c|cc|cpp|dart)$/,
  /(?:Tests?|TestCase|[a-z]IT)\.(?:java|kt|scala|groovy|cs|php|swift)$/,
  /^Test[A-Z]\w*\.(?:java|kt)$/,
];

/** Whether a path holds tests or their fixtures, by the common conventions of each language. */
export function isTestPath(path: string): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return (
    TEST_DIRECTORY.test(path) ||
    TEST_SOURCE_SET.test(path) ||
    TEST_NAMES.some((pattern) => pattern.test(name))
  );
}
