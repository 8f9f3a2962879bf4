// Vitest's default reporter counts skipped tests, and keeps their reasons to itself.
import type { Reporter, TestCase, TestModule } from "vitest/node";

export default class SkipReporter implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]): void {
    const inState = (state: "passed" | "failed" | "skipped"): TestCase[] =>
      modules.flatMap((module) => [...module.children.allTests(state)]);
    const skipped = inState("skipped");

    for (const reason of new Set(skipped.flatMap((test) => reasonOf(test) ?? []))) {
      const files = skipped
        .filter((test) => reasonOf(test) === reason)
        .map((test) => test.module.relativeModuleId);

      console.log(`Skipped, because each ${reason}:`);
      for (const file of [...new Set(files)].sort()) {
        console.log(`  ${files.filter((it) => it === file).length} in ${file}`);
      }
    }

    const [passed, failed] = [inState("passed").length, inState("failed").length];
    console.log(`${passed} passed, ${failed} failed, ${skipped.length} skipped`);

    if (skipped.length > 0 && process.env.FORGE_TEST_SKIP_NOTHING) {
      console.error("FORGE_TEST_SKIP_NOTHING is set, so a skipped test fails the run.");
      process.exitCode = 1;
    }
  }
}

function reasonOf(test: TestCase): string | undefined {
  const result = test.result();
  return result.state === "skipped" ? result.note : undefined;
}
