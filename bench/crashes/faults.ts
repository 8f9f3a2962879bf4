// The faults that GitHub deals out, drawn from a stream of each run's own.
import type { Random } from "./random.js";
import { type GitHubRequest, isGit, isWrite } from "./requests.js";

type RequestFault =
  "502 after a write took effect" | "primary rate limit" | "secondary rate limit" | "expired token";
export type FaultName = RequestFault | "late delivery";

/** `chance` is from 0 to 1. One write in six fails, and about one request in twenty otherwise. */
export function drawFault(request: GitHubRequest, chance: number): RequestFault | undefined {
  if (chance < 0.02) return "expired token";
  if (chance < 0.035) return isGit(request) ? undefined : "primary rate limit";
  if (chance < 0.05) return isGit(request) ? undefined : "secondary rate limit";

  return chance < 0.05 + 1 / 6 && isWrite(request) ? "502 after a write took effect" : undefined;
}

/** One delivery in three is up to three seconds late, and so is overtaken. */
export function drawDelay(random: Random): number {
  return random.share() < 1 / 3 ? Math.ceil(random.share() * 3000) : 0;
}

/** How every new token is refused during one wave. */
export function drawTokenLag(random: Random): { ms: number; status: number } {
  return { ms: random.pick([100, 300, 1000]), status: random.pick([401, 403, 404]) };
}

/** The stand-in refuses an expired token by itself. */
export function answerFor(
  fault: Exclude<RequestFault, "expired token">,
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
