import type { RecordedRequest, Reply } from "../test/support/scripted-model.js";

const LESSON = {
  verdict: "new",
  text: "Throw BillError from src/errors.js for bad input, never a plain Error.",
  kind: "convention",
  paths: ["src/**"],
  forbid: String.raw`throw new Error\(`,
};

/** The scripted model's answer to a learning call: one remark is a rule, and the other is not. */
export function learnFromReview({ last }: RecordedRequest): Reply {
  return { text: JSON.stringify(last.includes("A rule for all") ? LESSON : { verdict: "none" }) };
}
