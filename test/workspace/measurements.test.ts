import { expect, test } from "vitest";
import { openMeasurements } from "../../src/workspace/measurements.js";
import { tempDir } from "../support/temp.js";

test.each([
  ["a shared one reaches the repository's other runs", "bubblewrap", true, "repo", "kept"],
  ["a shared one reaches no other repository", "bubblewrap", true, "other", undefined],
  ["any other stays with its run", "bubblewrap", false, "repo", undefined],
  ["none is shared without a sandbox", "none", true, "repo", undefined],
])("of measurements, %s", async (_, kind, shared, repository, expected) => {
  const dir = tempDir();
  await openMeasurements(dir, { kind }, "repo", "first").write("key", "kept", { shared });

  expect(await openMeasurements(dir, { kind }, "repo", "first").read("key")).toBe("kept");
  expect(await openMeasurements(dir, { kind }, repository, "second").read("key")).toBe(expected);
});
