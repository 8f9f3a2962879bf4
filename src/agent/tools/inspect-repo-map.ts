import { z } from "zod";
import { success } from "../../domain/tool-result.js";
import { defineTool, MINUTE, refused, type Tool } from "./runtime/tool.js";

export const inspectRepoMap: Tool = defineTool({
  name: "inspect_repo_map",
  description: "Rank files, or outline one.",
  input: z.object({ query: z.string().optional(), path: z.string().optional() }),
  needs: ["repoMap"],
  effect: "read",
  timeoutMs: 2 * MINUTE,

  async run({ query, path }, { repoMap }) {
    const view = await repoMap.view(query, path || ".");
    return view.ok ? success(view.text) : refused(view);
  },
});
