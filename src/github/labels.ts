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

/** GitHub's labels ignore case. */
export function sameLabel(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

export function hasLabel({ labels }: { labels: readonly string[] }, name: string): boolean {
  return labels.some((label) => sameLabel(label, name));
}

/** Who applied the label last, as far as the issue's events tell. */
export async function lastLabeller(
  { octokit, at }: RepositoryClient,
  issue_number: number,
  name: string,
): Promise<string | undefined> {
  const query = { ...at, issue_number, per_page: 100 };
  const events = await unless([404], octokit.paginate(octokit.rest.issues.listEvents, query));

  return events?.findLast(
    (it) => it.event === "labeled" && "label" in it && sameLabel(it.label.name, name),
  )?.actor?.login;
}
