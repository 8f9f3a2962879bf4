import { subscribe } from "node:diagnostics_channel";
import type { IncomingMessage } from "node:http";

/**
 * Watches the model's server in this process. The function returned gives the time from the last
 * byte of a reply to the last byte of the latest request, so the server's own work is left out.
 */
export function watchGaps(modelUrl: string): () => number {
  const port = Number(new URL(modelUrl).port);
  let [repliedAt, gap] = [Number.NaN, Number.NaN];

  function on(channel: string, heard: (request: IncomingMessage) => void): void {
    subscribe(channel, (message) => {
      const { request } = message as { request: IncomingMessage };
      if (request.socket?.localPort === port) heard(request);
    });
  }

  on("http.server.request.start", (request) =>
    request.once("end", () => {
      gap = performance.now() - repliedAt;
    }),
  );
  on("http.server.response.finish", () => {
    repliedAt = performance.now();
  });
  return () => gap;
}
