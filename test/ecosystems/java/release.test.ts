import { expect, test } from "vitest";
import { releaseOf } from "../../../src/ecosystems/java/release.js";

const pom = (properties: string): string =>
  `<?xml version="1.0"?>\r\n<project><properties>${properties}</properties></project>`;

test.each([
  ["<maven.compiler.release>17</maven.compiler.release>", "17"],
  ["<maven.compiler.source>1.8</maven.compiler.source>", "8"],
  ["<java.version>\r\n  21\r\n</java.version>", "21"],
  ["<!-- <java.version>8</java.version> --><java.version>11</java.version>", "11"],
  [`<maven.compiler.source>\${jdk}</maven.compiler.source><java.version>17</java.version>`, "17"],
  ["<encoding>UTF-8</encoding>", undefined],
  ["<!-- never closed", undefined],
])("the properties %j ask for Java %s", (properties, release) => {
  expect(releaseOf(pom(properties))).toBe(release);
});
