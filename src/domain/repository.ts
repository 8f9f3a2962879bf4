import { z } from "zod";

/** A repository on GitHub, as a webhook described it. Ids are strings: some exceed 2^53. */
export const repositorySchema = z.object({
  id: z.string(),
  /** `owner/name` */
  name: z.string(),
  installationId: z.string(),
  cloneUrl: z.string(),
  webUrl: z.string(),
  defaultBranch: z.string(),
});
export type Repository = z.infer<typeof repositorySchema>;
