// The faults that GitHub deals out, drawn from a stream of each run's own.
import { type GitHubRequest, isGit, isWrite } from "./requests.js";

export type FaultName =
  "502 after a write took effect" | "primary rate limit" | "secondary rate limit" | "expired token";

/** `chance` is from 0 to 1. One write in six fails, and about one request in twenty otherwise. */
export function drawFault(request: GitHubRequest, chance: number): FaultName | undefined {
  if (chance < 0.02) return "expired token";
  if (chance < 0.035) return isGit(request) ? undefined : "primary rate limit";
  if (chance < 0.05) return isGit(request) ? undefined : "secondary rate limit";

  return chance < 0.05 + 1 / 6 && isWrite(request) ? "502 after a write took effect" : undefined;
}

/** The stand-in refuses an expired token by itself. */
export function answerFor(
  fault: Exclude<FaultName, "expired token">,
  { path }: GitHubRequest,
): Response {
  switch (fault) {
    case "502 after a write took effect":
      return Response.json({ message: "Server Error" }, { status: 502 });

    case "secondary rate limit": {
      const message = "You have exceeded a secondary rate limit.";
      return Response.json({ message }, { status: 403, headers: { "retry-after": "1" } });
    }

    case "primary rate limit": {
      const message = "API rate limit exceeded for installation.";
      const reset = String(Math.ceil(Date.now() / 1000));
      const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset };

      // GraphQL says this with status 200.
      return path.endsWith("/graphql")
        ? Response.json({ errors: [{ type: "RATE_LIMITED", message }] }, { headers })
        : Response.json({ message }, { status: 403, headers });
    }
  }
}
