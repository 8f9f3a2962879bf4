import {
  type RunEvent,
  type RunEventBody,
  runEventSchema,
  stampEvent,
} from "../../domain/events.js";

/**
 * Numbers the events and gives them exactly the form that reading them back will, so that a run
 * and its resumption fold the same history. An event that could not be read back throws here.
 */
export function sealEvents(bodies: RunEventBody[], lastSeq: number, attempt: number): RunEvent[] {
  return bodies.map((body, index) => {
    const json = JSON.stringify(stampEvent(body, lastSeq + index + 1, attempt));
    return runEventSchema.parse(JSON.parse(json));
  });
}
