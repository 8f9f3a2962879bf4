import type { HouseRules } from "../../project/house-rules/house-rules.js";
import { paragraphs } from "../../text/words.js";

export function repositoryInstructions({ instructions }: HouseRules): string {
  return paragraphs(
    ...instructions.map(({ path, text }) => `# The repository's instructions (${path})\n\n${text}`),
  );
}
