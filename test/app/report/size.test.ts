import { expect, test } from "vitest";
import { withAnswers } from "../../../src/app/flows/revise/report.js";
import { commentsFor } from "../../../src/app/publish/offer-patch.js";
import { checkRunReport } from "../../../src/app/report/check-run.js";
import { heldBackNotice, noChangeNotice, waitingNotice } from "../../../src/app/report/notices.js";
import {
  newPullBody,
  roomBeside,
  roomInPlaceOf,
  updatedPullBody,
} from "../../../src/app/report/pull-body.js";
import { pullReport } from "../../../src/app/report/pull-request.js";
import { finishedStatus } from "../../../src/app/report/status.js";
import { COMMENT_LIMIT } from "../../../src/github/comments.js";
import { outcomeOf } from "./outcomes.js";

const GITHUB_LIMIT = 65_536;

const reportOf = (rounds, room) =>
  pullReport({ issue: 7, requester: "maintainer", rounds, changes: rounds[0].work.changes, room });

// All but the first grow when they are escaped, quoted or fenced.
test.each(["word ", "<", "`", "a\n", " @a"])("texts made of %j fit, however large", (unit) => {
  const text = unit.repeat(70_000 / unit.length);
  const outcome = outcomeOf(text, 40);
  const { evidence, weakenings } = outcome.work;
  const request = { summary: text, final: true, redefinitions: evidence.redefinitions, weakenings };
  const answered = { item: { summary: text }, answer: { outcome: "declined", reply: text } };

  const comments = [
    finishedStatus(withAnswers("**Done.**", Array(40).fill(answered)), outcome, {
      show_cost: true,
    }),
    checkRunReport(outcome).summary,
    noChangeNotice("maintainer", outcome),
    ...commentsFor(
      heldBackNotice("maintainer", "Stopped."),
      { runId: "1", patch: text.slice(0, 39_000) },
      (it) => it,
    ),
    waitingNotice("maintainer", { ...request, stage: "diff", diff: text }, outcome),
    waitingNotice("maintainer", { ...request, stage: "plan", final: false }, outcome),
    noChangeNotice("maintainer", { ...outcome, ending: { kind: "unchanged" } }),
  ];
  for (const comment of comments) expect(comment.length).toBeLessThan(COMMENT_LIMIT);

  for (const template of ["", text]) {
    const body = newPullBody(reportOf([outcome, outcome], roomBeside(template)), template);
    expect(body.length).toBeLessThanOrEqual(GITHUB_LIMIT);
    expect(body).toContain("Refs #7");
  }
});

test("a diff that is cut to fit says that the approval covers the rest", () => {
  const notice = (diff) => waitingNotice("maintainer", { stage: "diff", diff }, outcomeOf("Small"));

  expect(notice("+a\n".repeat(30_000))).toContain("also covers the part that is not shown");
  expect(notice("+a\n")).not.toContain("not shown");
});

test("the report gives up its details to people's text, and keeps the verdict", () => {
  const previous = reportOf([outcomeOf("Small")], GITHUB_LIMIT);
  const theirs = "x".repeat(60_000);
  const body = `${theirs}\n\n${newPullBody(previous)}`;

  const large = outcomeOf("Small", 1, { account: "word ".repeat(2000) });
  const updated = updatedPullBody(body, previous, reportOf([large], roomInPlaceOf(body, previous)));

  expect(updated.length).toBeLessThanOrEqual(GITHUB_LIMIT);
  expect(updated.startsWith(theirs)).toBe(true);
  expect(updated).toMatch(/Checks fail.*details do not fit/s);
});
