import { z } from "zod";
import { success } from "../../domain/tool-result.js";
import { lines, listSome } from "../../text/words.js";
import { defineTool, MINUTE, refused, type Tool } from "./runtime/tool.js";

const MOST_MATCHES = 40;

export const searchCode: Tool = defineTool({
  name: "search_code",
  description: "Regex search.",
  input: z.object({ query: z.string().min(1), path: z.string().optional() }),
  needs: ["files"],
  effect: "read",
  timeoutMs: MINUTE,

  async run({ query, path }, { files }, signal) {
    const found = await files.search(query, path || ".", signal);
    if (!found.ok) return refused(found);

    const text = lines(
      ...sampleOf(found.lines),
      (found.truncated || found.lines.length > MOST_MATCHES) &&
        "[There are more matches. Narrow the query or the path.]",
    );
    return success(text || "No matches.", { matches: found.lines.length });
  },
});

/** Files take turns, so that one with many matches does not hide the others. */
function sampleOf(matches: readonly string[]): string[] {
  const totals = new Map<string, number>();
  const numbered = matches.map((text) => {
    const path = /^(.*?):\d+:/.exec(text)?.[1] ?? text;
    const turn = totals.get(path) ?? 0;

    totals.set(path, turn + 1);
    return { text, path, turn };
  });

  const shown = new Set(numbered.toSorted((a, b) => a.turn - b.turn).slice(0, MOST_MATCHES));
  const cut = new Set(numbered.filter((it) => !shown.has(it)).map(({ path }) => path));
  const counts = [...cut].map((path) => `${path} (${totals.get(path)} in all)`);

  return [
    ...numbered.filter((it) => shown.has(it)).map(({ text }) => text),
    ...(counts.length > 0 ? [`[Not all shown, of: ${listSome(counts, 20)}]`] : []),
  ];
}
