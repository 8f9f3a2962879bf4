import {
  type CiReader,
  left,
  PREPARATION,
  READS_NOTHING,
  type Reading,
  TESTS,
} from "../shared/ci.js";

/** Plugins that check more after the tests, in `verify`. */
const LATER_CHECKS =
  /(?:failsafe|checkstyle|pmd|invoker)-plugin|(?:spotless|spotbugs|japicmp)-maven/;

export function javaCi(pom: string): CiReader {
  return {
    ...READS_NOTHING,
    read: (words) => read(words, pom),
    installerVariables: [/^(?:MAVEN_\w+|JAVA_HOME|\w*JAVA_\w*OPTIONS)=/],
  };
}

function read([program = "", ...given]: readonly string[], pom: string): Reading | undefined {
  if (!/^(?:mvn|\.\/mvnw)$/.test(program)) return undefined;

  const hasNoGoal = given.every((it) => it.startsWith("-") && !/^-(?:v|-version)$/.test(it));
  const usual = /<defaultGoal>([^<]*)/.exec(pom)?.[1]?.trim().split(/\s+/);
  const args = (hasNoGoal && usual) || given;
  if (args.some((it) => /^(?:deploy|release:)/.test(it))) return left("publishes");

  // A goal such as `checkstyle:check` needs a plugin that set-up has not fetched.
  const goals = args.filter((it) => /^(?!dependency:|-)[\w.-]+:[\w.:-]+$|^site$/.test(it));
  if (!args.some((it) => /^(?:test|package|verify|install)$/.test(it))) {
    return goals.length > 0 ? left("network") : PREPARATION;
  }

  const later = LATER_CHECKS.test(pom) ? args.filter((it) => /^(?:verify|install)$/.test(it)) : [];
  const chosen = args.filter((it) => /^-D(?:test|groups|excludedGroups)=/.test(it));
  return { kind: "check", suite: TESTS, extras: [...later, ...goals, ...chosen].join(" ") };
}
