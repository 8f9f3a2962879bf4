import type { Guard, ToolSettings, Vocabulary } from "../shared/guard.js";
import { code } from "./test-code.js";

const vocabulary: Vocabulary = {
  spellings: {},
  meanings: [
    ["assertTrue assertThat isTrue"],
    ["assertFalse isFalse", "not"],
    ["assertEquals isEqualTo", "equal"],
    ["assertNotEquals isNotEqualTo", "not", "equal"],
    ["assertSame isSameAs", "identical"],
    ["assertNull isNull", "equal", "null"],
    ["assertNotNull isNotNull", "not", "equal", "null"],
  ],
  directives: [/NOPMD|CHECKSTYLE:OFF/],
  assertingDirectives: [],
  snapshots: [],
  fixtures: [/(?:^|\/)src\/test\/resources\//],
  snapshotHeaders: [],
};

const settings: ToolSettings = {
  toolFiles: [],
  sharedFiles: [/^pom\.xml$/],
  commandFiles: [/(?:^|\/)\.mvn\/maven\.config$/],
  toolKeys: [/surefire|failsafe|jacoco|checkstyle|spotbugs|pmd|skipTests|maven\.test\./],
  testTools: [/surefire|failsafe/],
  namedElements: { plugin: "artifactId" },
  excludes: [/(?:^|\.)excludedGroups(?:\.|$)/],
  includes: [],
  narrows: [/(?:^|\.)configuration\.(?:test|groups|includes\.include)$/],
  strict: [/^(?:failOn\w+|haltOnFailure)$/],
  lax: [/^(?:skipTests|skipITs|testFailureIgnore)$/],
  commandKeys: [],
  argumentKeys: [],
  argumentValues: [/^-D/],
  runsTests: [/\bverify\b|\bmvnw? /],
  runsLinter: [],
  runsTypeCheck: [],
  escapes: [/-D(?:skipTests|maven\.test\.(?:skip|failure))/],
};

export const guard: Guard = { code, vocabulary, settings };
