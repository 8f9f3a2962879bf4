import type { RepositoryClient } from "./app.js";
import { unless } from "./transport.js";

const APPEARANCE = { color: "d9480f", description: "Hands this to Forge" };

/** True if the label is new. One that exists keeps its spelling, colour and description. */
export async function ensureLabel(
  { octokit, at }: RepositoryClient,
  name: string,
): Promise<boolean> {
  if (await unless([404], octokit.rest.issues.getLabel({ ...at, name }))) return false;

  // GitHub refuses a second label of one name, so the call is safe to repeat.
  const created = octokit.rest.issues.createLabel({ ...at, name, ...APPEARANCE });
  return (await unless([422], created)) !== undefined;
}
