import { z } from "zod";
import { lines } from "../text/words.js";
import { commandRecordSchema } from "./evidence.js";
import type { Task } from "./task.js";

/** Forge's try at making a failing CI check fail in the sandbox, before any change. */
export const reproductionSchema = z.object({
  criterion: z.string(),
  result: z.enum(["reproduced", "passed", "failed_otherwise", "not_run"]),
  record: commandRecordSchema.optional(),
  /** Why nothing was run. */
  obstacle: z.string().optional(),
});
export type Reproduction = z.infer<typeof reproductionSchema>;

export function reproductionWords({ result, obstacle }: Reproduction): string {
  return {
    reproduced: "Reproduced: the step's command fails in the sandbox as it does in CI.",
    passed: "Not reproduced: the step's command passes in the sandbox.",
    failed_otherwise: "Not reproduced: in the sandbox, the step's command fails in another way.",
    not_run: `Not reproduced: ${obstacle}.`,
  }[result];
}

/** Tells the model, and makes a command that did reproduce the failure its criterion's check. */
export function withReproduction(task: Task, reproduction: Reproduction): Task {
  const { criterion, result, record } = reproduction;
  const check = result === "reproduced" ? record?.command : undefined;
  const text = lines(
    reproductionWords(reproduction),
    record && result !== "passed" && `$ ${record.command}\n${record.output}`,
  );

  return {
    ...task,
    context: [...task.context, { label: `Forge's try at reproducing ${criterion}`, text }],
    criteria: task.criteria.map((it) =>
      check && it.id === criterion ? { ...it, check, pinned: true } : it,
    ),
  };
}
