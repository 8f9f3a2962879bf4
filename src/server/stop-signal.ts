import { StopRequest } from "../domain/errors.js";

const SIGNALS = ["SIGINT", "SIGTERM"] as const;

/** One Ctrl-C can come twice: from the terminal, and passed on by a start script. */
const ECHO_MS = 1000;

/**
 * Aborts `stop` at the first Ctrl-C or SIGTERM, so that the work can end in order. A later one ends
 * the process. Returns the way to stop listening.
 *
 * The listener outlasts the first signal. While execa has a child it listens too, and kills the
 * process when it finds itself the only listener, as it would after `process.once`.
 */
export function abortOnSignal(stop: AbortController): () => void {
  let firstAt: number | undefined;

  function hear(name: NodeJS.Signals): void {
    firstAt ??= performance.now();
    stop.abort(new StopRequest("Stopped from the terminal."));
    if (performance.now() - firstAt < ECHO_MS) return;

    release();
    process.kill(process.pid, name);
  }

  function release(): void {
    for (const name of SIGNALS) process.off(name, hear);
  }

  for (const name of SIGNALS) process.on(name, hear);
  return release;
}

/** For a command that listens as long as its process lives. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  abortOnSignal(stop);
  return stop.signal;
}
