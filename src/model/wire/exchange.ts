import { systemCodeOf } from "./http.js";
import type { Exchange, Fault } from "./model-api.js";

/** Keeps what arrived before a failure. `providersFault` knows the errors of the API's own SDK. */
export async function collectExchange(
  open: () => Promise<AsyncIterable<unknown>>,
  providersFault: (error: unknown) => Fault | undefined,
): Promise<Exchange> {
  const events: unknown[] = [];

  try {
    for await (const event of await open()) events.push(event);
    return { events };
  } catch (error) {
    return { events, fault: providersFault(error) ?? wiresFault(error) };
  }
}

function wiresFault(error: unknown): Fault {
  // An event that is not JSON: the stream was cut inside it.
  if (error instanceof SyntaxError) return { kind: "unfinished" };

  return { kind: "connection", code: systemCodeOf(error) };
}
