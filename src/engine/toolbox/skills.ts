import { posix } from "node:path";
import { parse } from "yaml";
import { z } from "zod";
import type { Capabilities } from "../../agent/tools/runtime/capabilities.js";
import { clip } from "../../text/truncate.js";
import { listSome, paragraphs, titledList } from "../../text/words.js";
import type { RuleFiles } from "./rule-files.js";

/** In order of preference, for skills that share a name. */
const PLACES = [".agents/skills", ".claude/skills", ".github/skills"];
const MOST_SKILLS = 50;
const LONGEST_HEADER = 8000;

const headerSchema = z.object({
  description: z.string().catch(""),
  "disable-model-invocation": z.boolean().catch(false),
});

export interface Skill {
  /** Its folder's name. */
  name: string;
  folder: string;
  description: string;
  body: string;
}

export async function findSkills(rules: RuleFiles): Promise<Skill[]> {
  const folders = new Map<string, string>();
  const candidates = rules.paths.filter((path) => path.endsWith("/SKILL.md")).map(posix.dirname);

  for (const place of PLACES) {
    for (const folder of candidates.filter((it) => posix.dirname(it) === place)) {
      if (!folders.has(posix.basename(folder))) folders.set(posix.basename(folder), folder);
    }
  }

  const skills: Skill[] = [];
  for (const [name, folder] of [...folders].slice(0, MOST_SKILLS)) {
    const { header, body } = splitHeader((await rules.read(`${folder}/SKILL.md`)) ?? "");
    if (body === "" || header["disable-model-invocation"]) continue;

    const description = clip(header.description.trim().replace(/\s+/g, " "), 300);
    skills.push({ name, folder, description, body });
  }
  return skills;
}

function splitHeader(text: string): { header: z.infer<typeof headerSchema>; body: string } {
  const end = text.startsWith("---\n") ? text.slice(0, LONGEST_HEADER).indexOf("\n---", 3) : -1;
  if (end < 0) return { header: headerSchema.parse({}), body: text };

  return { header: readHeader(text.slice(4, end)), body: text.slice(end + 4).trim() };
}

function readHeader(yaml: string): z.infer<typeof headerSchema> {
  try {
    return headerSchema.parse(parse(yaml, { logLevel: "error" }));
  } catch {
    // An unquoted colon in the description is common, and is not YAML.
    return headerSchema.parse({ description: /^description:(.*)/m.exec(yaml)?.[1] });
  }
}

/** For the system prompt. */
export function describeSkills(skills: readonly Skill[]): string {
  return titledList(
    "# The repository's skills\n\nWhen one fits your task, read it with load_skill and follow it:",
    skills.map(({ name, description }) => (description ? `${name}: ${description}` : name)),
  );
}

export function skillShelf(skills: readonly Skill[], rules: RuleFiles): Capabilities["skills"] {
  return {
    async load(name, file = "SKILL.md") {
      const skill = skills.find((it) => it.name === name);
      if (!skill) {
        const message = `There is no skill "${name}". The skills are: ${listSome(
          skills.map((it) => it.name),
          MOST_SKILLS,
        )}.`;
        return { ok: false, kind: "unknown_skill", message };
      }

      const prefix = `${skill.folder}/`;
      const others = rules.paths
        .filter((path) => path.startsWith(prefix) && path !== `${prefix}SKILL.md`)
        .map((path) => path.slice(prefix.length));
      const listing = others.length > 0 && `Other files in ${prefix}: ${listSome(others)}`;

      const wanted = posix.normalize(file.startsWith(prefix) ? file.slice(prefix.length) : file);
      if (wanted === "SKILL.md") return { ok: true, text: paragraphs(skill.body, listing) };

      const text = others.includes(wanted) ? await rules.read(prefix + wanted) : undefined;
      if (text !== undefined) return { ok: true, text };

      const message = paragraphs(`The skill has no text file "${file}".`, listing);
      return { ok: false, kind: "not_found", message };
    },
  };
}
