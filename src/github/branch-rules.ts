import { z } from "zod";
import type { RepositoryClient } from "./app.js";
import { unless } from "./transport.js";

const ruleSchema = z.object({
  type: z.string(),
  ruleset_id: z.number().optional(),
  parameters: z
    .object({
      operator: z.string().optional(),
      pattern: z.string().optional(),
      negate: z.boolean().optional(),
      do_not_enforce_on_create: z.boolean().optional(),
    })
    .optional(),
});
export type BranchRule = z.infer<typeof ruleSchema>;

/** The rulesets' rules for a branch, which need not exist. None on a server or plan without rulesets. */
export async function listBranchRules(
  { octokit, at }: RepositoryClient,
  branch: string,
): Promise<BranchRule[]> {
  const query = { ...at, branch, per_page: 100 };
  const rules = await unless(
    [403, 404],
    octokit.paginate(octokit.rest.repos.getBranchRules, query),
  );

  return z.array(ruleSchema).parse(rules ?? []);
}

/** A branch's rules are listed whoever asks, so only the ruleset can say that the App is exempt. */
export async function mayBypass(
  { octokit, at }: RepositoryClient,
  { ruleset_id }: BranchRule,
): Promise<boolean> {
  if (ruleset_id === undefined) return false;

  const found = await unless([403, 404], octokit.rest.repos.getRepoRuleset({ ...at, ruleset_id }));
  return ["always", "exempt"].includes(found?.data.current_user_can_bypass ?? "never");
}
