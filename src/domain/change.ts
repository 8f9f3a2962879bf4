import { z } from "zod";

/** One path that differs between two trees. A rename is a deletion and an addition. */
export const fileChangeSchema = z.object({
  path: z.string(),
  status: z.enum(["added", "modified", "deleted"]),
  /** What the path is after the change, or what it was when it is deleted. */
  type: z.enum(["file", "executable", "symlink", "submodule"]),
  /** Size after the change; 0 for a deletion or a submodule. */
  bytes: z.number(),
  binary: z.boolean(),
  linesAdded: z.number(),
  linesRemoved: z.number(),
});
export type FileChange = z.infer<typeof fileChangeSchema>;

export interface AddedLine {
  /** 1-based, in the new file. */
  line: number;
  text: string;
}

/** A change with all that policy needs to judge it. */
export interface InspectedChange extends FileChange {
  /** Also filled for files that git calls binary, so that an attribute cannot hide a secret. */
  added: AddedLine[];
  /** Whether `.gitattributes`, before or after the change, hands the path to Git LFS. */
  lfs: boolean;
}
