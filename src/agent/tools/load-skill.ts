import { z } from "zod";
import { success } from "../../domain/tool-result.js";
import { defineTool, refused, SECOND, type Tool } from "./runtime/tool.js";

export const loadSkill: Tool = defineTool({
  name: "load_skill",
  description: "Read a listed skill, or a file of its folder.",
  input: z.object({ name: z.string().trim().min(1), file: z.string().optional() }),
  needs: ["skills"],
  effect: "read",
  timeoutMs: 30 * SECOND,

  async run({ name, file }, { skills }) {
    const skill = await skills.load(name, file || undefined);
    return skill.ok ? success(skill.text, { skill: name }) : refused(skill);
  },
});
