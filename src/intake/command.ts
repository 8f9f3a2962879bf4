import { z } from "zod";
import { closestWord } from "../config/spelling.js";
import { type Markdown, parseMarkdown, spanOf } from "./markdown.js";
import { visibleFrom } from "./visible.js";

const nameSchema = z.enum([
  "run",
  "plan",
  "revise",
  "fix",
  "approve",
  "reject",
  "answer",
  "stop",
  "retry",
  "status",
  "help",
  "remember",
  "forget",
  "memory",
]);

export const commandSchema = z.discriminatedUnion("name", [
  /** `text` is what the rest of the comment shows. */
  z.object({ name: nameSchema, text: z.string() }),
  z.object({ name: z.literal("unknown"), typed: z.string(), suggestion: z.string().optional() }),
]);
export type Command = z.infer<typeof commandSchema>;

const PREFIX = /(?<=(?:^|\n) {0,3})\/forge(?!\S)/gi;
const MAX_TYPED = 40;

/** The first `/forge` that starts a line of a top-level paragraph. */
export function parseCommand(body: string | null): Command | undefined {
  if (!body || !/\/forge/i.test(body)) return undefined;

  const markdown = parseMarkdown(body);
  const offset = endOfPrefix(markdown);
  const rest = offset === undefined ? undefined : visibleFrom(markdown, offset);
  if (rest === undefined) return undefined;

  const [taken = "", word = ""] = /^[^\S\n]*(\S*)/.exec(rest) ?? [];
  const text = rest.slice(taken.length).trim();
  const typed = [...word]
    .slice(0, MAX_TYPED)
    .join("")
    .replace(/(?<=.)[.,:;!]+$/, "");

  const name = nameSchema.safeParse(typed.toLowerCase() || "help");
  if (name.success) return { name: name.data, text };

  const suggestion = closestWord(typed, nameSchema.options);
  return suggestion ? { name: "unknown", typed, suggestion } : { name: "unknown", typed };
}

function endOfPrefix({ source, tree }: Markdown): number | undefined {
  const prose = tree.children
    .flatMap((block) => (block.type === "paragraph" ? block.children : []))
    .filter((node) => node.type === "text")
    .map(spanOf);

  // Both lists are in the order of the text, so one pass over each is enough.
  let next = 0;
  for (const { index, 0: prefix } of source.matchAll(PREFIX)) {
    while ((prose[next]?.end ?? Number.POSITIVE_INFINITY) <= index) next++;
    if ((prose[next]?.start ?? Number.POSITIVE_INFINITY) <= index) return index + prefix.length;
  }
  return undefined;
}
