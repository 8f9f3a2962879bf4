/** Tests that stand inside source files, where a change's tests cannot be taken file by file. */
export interface InlineTests {
  mayBeIn(path: string): boolean;
  /** Whether a line, seen by itself, starts such a test or asserts in one. */
  isTestLine(line: string): boolean;
  /** Whether a test's id says that it stands in this file. */
  isNamedAfter(id: string, path: string): boolean;
  /** Whether a test's id says that it is an example in the source's documentation. */
  isExample(id: string): boolean;
  /** The code of `before` with the tests of `after`. Undefined when their tests are the same. */
  split(before: string | undefined, after: string): Promise<string | undefined>;
}

/** For a language whose tests have files of their own. */
export const NO_INLINE_TESTS: InlineTests = {
  mayBeIn: () => false,
  isTestLine: () => false,
  isNamedAfter: () => false,
  isExample: () => false,
  split: async () => undefined,
};
