import { z } from "zod";
import { repositorySchema } from "../../domain/repository.js";

/** The App has been given one more repository. */
export const installedSchema = z.object({
  type: z.literal("installed"),
  repository: repositorySchema,
});
export type Installed = z.infer<typeof installedSchema>;

type Listed = readonly { id?: number | bigint; full_name?: string }[];

interface InstallationPayload {
  installation: { id: number | bigint; html_url: string };
  repositories?: Listed;
  repositories_added?: Listed;
}

/** One for each repository of an `installation.created` or `installation_repositories.added`. */
export function installedIn(payload: InstallationPayload): Installed[] {
  const { installation, repositories_added, repositories = [] } = payload;

  return (repositories_added ?? repositories).flatMap(({ id, full_name: name }) => {
    if (id === undefined || !name) return [];

    // These events give a repository's id and name, and neither its addresses nor its branch.
    const webUrl = new URL(`/${name}`, installation.html_url).href;
    const place = { webUrl, cloneUrl: `${webUrl}.git`, defaultBranch: "HEAD" };
    const repository = { id: String(id), name, installationId: String(installation.id), ...place };

    return [{ type: "installed", repository }];
  });
}
