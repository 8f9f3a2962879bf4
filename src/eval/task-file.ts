// The commits to try, and their texts, as a file that a person edits.
import { z } from "zod";
import { UserError } from "../domain/errors.js";
import { type Candidate, findCommit } from "./history.js";
import { parseJsonFile } from "./json-file.js";

const COMMIT = "Give the commit's id: 7 to 40 hexadecimal digits.";

const taskFileSchema = z.strictObject(
  {
    tasks: z
      .array(
        z.strictObject({
          commit: z.string(COMMIT).regex(/^[0-9a-f]{7,40}$/i, COMMIT),
          text: z.string().trim().min(1, "Write a text, or leave this out.").nullish(),
          /** For whoever writes the text. The agent never sees it. */
          note: z.string().optional(),
        }),
        "Expected a list of tasks.",
      )
      .min(1, "The list is empty."),
  },
  { error: ({ code }) => (code === "invalid_type" ? 'Expected {"tasks": […]}.' : undefined) },
);
export type TaskFile = z.infer<typeof taskFileSchema>;

/** Every fault of the file is found here, before anything is spent. */
export async function candidatesIn(name: string, text: string, root: string): Promise<Candidate[]> {
  const { tasks } = parseJsonFile(`${name} is not a task file`, text, taskFileSchema);
  const candidates: Candidate[] = [];

  for (const task of tasks) {
    const refuse = (why: string): Error => new UserError(`${name}: ${task.commit} ${why}`);
    const found = await findCommit(root, task.commit);

    if (!found) throw refuse(`is not a commit of ${root}, or its id is too short to tell.`);
    if (!found.parent) throw refuse("has no parent to start from. Is the clone shallow?");
    if (candidates.some(({ commit }) => commit === found.commit)) throw refuse("is listed twice.");

    candidates.push({ ...found, text: task.text ?? found.text });
  }
  return candidates;
}
