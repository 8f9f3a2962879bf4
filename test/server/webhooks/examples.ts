// GitHub's own sample payloads, which share no mistake with the stand-in.
import { createRequire } from "node:module";
import { TRIGGER_EVENTS } from "../../../src/server/webhooks/triggers.js";

const definitions = createRequire(import.meta.url)("@octokit/webhooks-examples");

/** Many samples come from repository webhooks. An App's deliveries name the installation. */
export const EXAMPLES = definitions.flatMap(({ name, examples }) =>
  examples.map((payload) => ({ name, payload: { installation: { id: 77 }, ...payload } })),
);

export const isSubscribed = ({ name, payload }) =>
  TRIGGER_EVENTS.includes(`${name}.${payload.action}`);

export function examplesOf(event) {
  const found = EXAMPLES.filter(({ name, payload }) => `${name}.${payload.action}` === event);
  if (found.length === 0) throw new Error(`There is no sample of ${event}.`);

  return structuredClone(found);
}

/** The sample, with this as the text of its comment or review if it has one. */
export function saying(body, example) {
  const copy = structuredClone(example);
  const remark = copy.payload.comment ?? copy.payload.review;

  if (remark) remark.body = body;
  return copy;
}
