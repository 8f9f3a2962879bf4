import { expect, test } from "vitest";
import { excerptContributing } from "../../../src/project/house-rules/contributing.js";

test("a guide keeps its rules, and loses the steps of forking, branching and pushing", () => {
  const guide = [
    "# Contributing",
    "1. Fork the repository.\n2. Create a feature\n   branch from `main`. Keep commits small.\n3. Push it, and open a pull request.",
    "```sh\ngit clone URL\ngit checkout -b mine\n```",
    "```sh\nnpm test\ngit push origin mine\n```",
    "Before submitting a pull request, add a test.\nRun the lint before you push.",
  ];

  expect(excerptContributing(guide.join("\n\n")).split("\n\n")).toEqual([
    "# Contributing",
    "2. Keep commits small.",
    "```sh\nnpm test\n```",
    guide.at(-1),
  ]);
});

test("a long guide in reStructuredText loses its steps for setting up, and its links' targets", () => {
  const rules = "Submitting patches\n------------------\n\nAdd an entry to `the changes`_.";
  const guide = [
    "Contributing\n============",
    rules,
    ".. _the changes: https://example.com/changes",
    `First time setup\n~~~~~~~~~~~~~~~~\n\n${"Install it. ".repeat(200)}`,
    "Style\n~~~~~\n\nWrap at 72.",
  ];

  expect(excerptContributing(guide.join("\n\n"))).toBe(`${rules}\n\n${guide.at(-1)}`);
});
