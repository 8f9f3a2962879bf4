import { z } from "zod";
import { success } from "../../domain/tool-result.js";
import { count } from "../../text/words.js";
import { defineTool, refused, SECOND, type Tool } from "./runtime/tool.js";

const MOST_ENTRIES = 250;

export const listFiles: Tool = defineTool({
  name: "list_files",
  description: "List files.",
  input: z.object({ path: z.string().optional() }),
  needs: ["files"],
  effect: "read",
  timeoutMs: 30 * SECOND,

  async run({ path }, { files }) {
    const listed = await files.list(path || ".");
    if (!listed.ok) return refused(listed);

    return success(outline(listed.paths, listed.root), { files: listed.paths.length });
  },
});

/** Every path if they fit. Otherwise folders are folded, at the deepest level that fits. */
export function outline(paths: readonly string[], root: string, most = MOST_ENTRIES): string {
  if (paths.length <= most) return paths.join("\n");

  let depth = root ? root.split("/").length + 1 : 1;
  while (foldAt(paths, depth + 1).length <= most) depth += 1;

  const entries = foldAt(paths, depth);
  const rest = entries.length > most ? [`… and ${entries.length - most} more`] : [];
  return [...entries.slice(0, most), ...rest].join("\n");
}

function foldAt(paths: readonly string[], depth: number): string[] {
  const sizes = new Map<string, number>();

  for (const path of paths) {
    const parts = path.split("/");
    const entry = parts.length > depth ? `${parts.slice(0, depth).join("/")}/` : path;
    sizes.set(entry, (sizes.get(entry) ?? 0) + 1);
  }

  return [...sizes].map(([entry, size]) =>
    entry.endsWith("/") ? `${entry} (${count(size, "file")})` : entry,
  );
}
