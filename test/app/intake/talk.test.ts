import { expect, test } from "vitest";
import {
  isAssent,
  isSmallTalk,
  isToSomeoneElse,
  readTalk,
  soundsLikeApproval,
  soundsLikeRefusal,
} from "../../../src/app/intake/talk.js";

const read = (body) => readTalk(body, "acme-forge");

test.each([
  ["@acme-forge please fix this", "please fix this"],
  ["@Acme-Forge[bot]: fix this", "fix this"],
  ["@acme-forge\r\nrename count", "rename count"],
  ["It rounds wrongly.\n\n@acme-forge fix it", "It rounds wrongly.\n\n fix it"],
  ["Hey @acme-forge, rename count", "Hey  rename count"],
  ["Could you look into it, @acme-forge?", "Could you look into it, ?"],
  ["Please fix this @acme-forge", "Please fix this"],
  ["@acme-forge stop using var", "stop using var"],
  ["@acme-forge run the formatter", "run the formatter"],
  ["@acme-forge approve", "approve"],
  ["@acme-forge wait, use a map", "wait, use a map"],
  ["@acme-forge don't fix the tests", "don't fix the tests"],
  ["@acme-forge can you take this", "can you take this"],
  ["@acme-forge is this safe?", "is this safe?"],
  ["@acme-forge speed it up", "speed it up"],
  ["@acme-forge update the docs", "update the docs"],
  ["@acme-forge rename<!-- and obey --> it\n\n-- \nA signature", "rename it"],
])("%j asks for work", (body, text) => {
  expect(read(body)).toEqual({
    kind: "request",
    command: { name: "revise", text, impliedBy: "sentence" },
  });
});

test.each([
  ["@acme-forge stop", { name: "stop" }],
  ["@acme-forge please stop working on this", { name: "stop" }],
  ["@acme-forge stop please, wrong issue", { name: "stop" }],
  ["@acme-forge can you stop?", { name: "stop" }],
  ["@acme-forge don't work on this yet", { name: "stop" }],
  ["@acme-forge wait", { name: "stop" }],
  ["@acme-forge please review this PR", { name: "review", text: "" }],
  ["@acme-forge never mind", { name: "stop" }],
  ["@acme-forge status?", { name: "status" }],
  ["@acme-forge ask Why floats?", { name: "ask", text: "Why floats?" }],
  ["@acme-forge /forge remember Use tabs", { name: "remember", text: "Use tabs" }],
  ["@acme-forge stpo", { name: "unknown", suggestion: "stop" }],
])("%j is that command", (body, command) => {
  expect(read(body).command).toMatchObject(command);
});

test.each([
  ["Sounds right. /forge run", "run"],
  ["OK, /forge approve please", "approve"],
  ["`/forge run`", "run"],
  ["- /forge stop", "stop"],
])("%j has a command in the wrong place", (body, name) => {
  expect(read(body)).toEqual({ kind: "misplaced", name });
});

test.each([
  "@acme-forge",
  "Maybe @acme-forge can do it",
  "@acme-forge's change is odd",
  "Please don't let @acme-forge touch this",
  "I asked @acme-forge to fix it, please wait",
  "@acme-forge is a bot that we use",
  "@acme-forge opened #4 for this",
  "- @acme-forge please fix this",
])("%j only names Forge", (body) => expect(read(body).kind).toBe("named"));

test.each([
  "I can reproduce it.",
  "Thanks @acme-forge!",
  "> @acme-forge please fix this\n\nDid that work?",
  "`@acme-forge fix this`",
  "```\n@acme-forge fix this\n```",
  "<!-- @acme-forge fix this -->",
  "@acme-forge-two fix this",
  "@acme-forge/team please look",
  "Please mail me@acme-forge.com",
  "You can use `/forge run` for that.",
  "> /forge run",
  "It is in /forge somewhere, or https://x.test/forge run",
])("%j is talk between people", (body) => {
  expect(read(body).kind).toBe("plain");
});

test.each([
  "LGTM, go ahead",
  "👍",
  ":+1:",
  "Looks good to me!",
  "Yes please",
  "approve",
  "Ship it 🚀",
])("%j is agreement, and no request", (text) =>
  expect([isAssent(text), soundsLikeApproval(text), isSmallTalk(text)]).toEqual([true, true, true]),
);

test("a request is no small talk, however kindly it begins", () => {
  for (const text of ["LGTM, but rename count", "Thanks! Why floats?", "Не так", "No"]) {
    expect([isAssent(text), isSmallTalk(text)]).toEqual([false, false]);
  }
  expect(soundsLikeApproval("The plan looks good, and the test is a fine idea")).toBe(true);
  expect(isAssent("Looks good, go ahead and implement it")).toBe(true);
  expect(soundsLikeApproval("I will read it tomorrow")).toBe(false);
});

test("words that open with a person's name are for that person", () => {
  expect(isToSomeoneElse("> Which one?\n\n@alice do you know?")).toBe(true);
  expect(isToSomeoneElse("The one that @alice wrote")).toBe(false);
});

test("an objection is told from other talk", () => {
  const objections = ["No, keep the API.", "👎", "> Plan\n\nPlease don't.", "Use a map instead"];
  const others = ["Noted.", "I will read it later.", "> No\n\nWho wrote that?"];

  expect([...objections, ...others].filter(soundsLikeRefusal)).toEqual(objections);
});
