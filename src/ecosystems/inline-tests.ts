import { ECOSYSTEMS } from "./index.js";
import { type InlineTests, NO_INLINE_TESTS } from "./shared/inline-tests.js";

/** Whether a file's language lets tests stand beside the code that they test. */
export function mayHoldInlineTests(path: string): boolean {
  return inlineTestsOf(path).mayBeIn(path);
}

export function isInlineTestLine(path: string, line: string): boolean {
  return inlineTestsOf(path).isTestLine(line);
}

export function isInlineTestOf(path: string, id: string): boolean {
  return inlineTestsOf(path).isNamedAfter(id, path);
}

export function isDocumentationTest(id: string): boolean {
  return ECOSYSTEMS.some(({ inlineTests }) => inlineTests.isExample(id));
}

/**
 * The base's code with the change's inline tests in place of its own. Undefined when the file can
 * hold none, or the change touches none.
 */
export function splitInlineTests(
  path: string,
  before: string | undefined,
  after: string,
): Promise<string | undefined> {
  return inlineTestsOf(path).split(before, after);
}

function inlineTestsOf(path: string): InlineTests {
  const owner = ECOSYSTEMS.find(({ inlineTests }) => inlineTests.mayBeIn(path));
  return owner?.inlineTests ?? NO_INLINE_TESTS;
}
