import { describe, expect, test } from "vitest";
import { prepareMessage, pullRequestTitle } from "../../../src/engine/policy/message.js";

const PLAIN = {
  conventionalCommits: false,
  exampleSubjects: [],
  signOff: false,
  changesets: false,
};
const CONVENTIONAL = {
  ...PLAIN,
  conventionalCommits: true,
  conventionRequired: true,
  exampleSubjects: ["feat(api): add paging", "deps: update yaml"],
};

describe("prepareMessage", () => {
  test.each([
    ["[CI SKIP] Fix [no ci] it [skip actions]", "Fix it"],
    ["Fix [skip [skip ci]ci] [skip\u200b ci] [@skip ci]", "Fix"],
    ["Fix\n\nskip-checks: true", "Fix"],
    ["Fix\r\n\r\nWhy.\r\n\r\nCo-authored-by: A <a@b.c>\r\n signed-off-by: A", "Fix\n\nWhy."],
    [
      "Closes #7, fixes: o/r#8, resolved GH-9",
      "Closes issue #7, fixes: issue o/r#8, resolved issue GH-9",
    ],
    ["Fix https://host.test/o/r/issues/7", "Fix issue https://host.test/o/r/issues/7"],
    ["A\n\nfixes\nSigned-off-by: B\n#7", "A\n\nfixes\nissue #7"],
    ["Ask @team and @@other, not a@b.c", "Ask team and other, not a@b.c"],
    ["Update @types/node and `@scope/pkg`", "Update `@types/node` and `@scope/pkg`"],
    ["A stray ` before @org/team", "A stray ` before org/team"],
    ["Fix\x00 \x1b[31mit\u202e\nBody", "Fix it\n\nBody"],
    ["Handle prefixes #7 mentions", "Handle prefixes #7 mentions"],
  ])("turns %j into %j, and leaves that as it is", (given, message) => {
    expect(prepareMessage(given, PLAIN)).toEqual({ ok: true, message });
    expect(prepareMessage(message, PLAIN)).toEqual({ ok: true, message });
  });

  test.each(["fix: a", "feat(ui)!: a", "deps: a", "fix: #7 crash"])(
    "accepts %j as conventional",
    (subject) => {
      expect(prepareMessage(subject, CONVENTIONAL).ok).toBe(true);
    },
  );

  test.each(["Fix it", "parser: fix it", "fix:it"])("refuses %j, with examples", (subject) => {
    expect(prepareMessage(subject, CONVENTIONAL)).toEqual({
      ok: false,
      message: expect.stringMatching(/type\(scope\): description.*feat\(api\): add paging/s),
    });
  });
});

describe("pullRequestTitle", () => {
  test.each([
    [["Fix the sum\n\nBody"], "Fix the sum"],
    [["fix: sum", "test: sum"], "fix: sum"],
    [["Fix the sum", "Add a test"], "Tell team: closes issue #7"],
    [[], "Tell team: closes issue #7"],
  ])("of %j is %j", (messages, title) => {
    expect(pullRequestTitle(messages, "Tell @team:\ncloses #7 [skip ci]")).toBe(title);
  });

  test("has at most 200 characters", () => {
    expect(pullRequestTitle([], "a".repeat(500))).toHaveLength(200);
  });
});
