// How sure it is that a repository wants conventional commits. Only a sure rule may block one.
import { isConventional } from "./conventional.js";

/** `required`: a subject of another form is sure to break the rule. */
export type Certainty = "required" | "customary" | "none";

export interface SubjectSources {
  /** commitlint's configuration, if there is any. */
  commitlint: string | undefined;
  workflows: string;
  guide: string;
  /** People's recent subjects, newest first. */
  subjects: readonly string[];
}

/** This many in a row, with no exception, are no accident. */
const UNBROKEN = 6;

const PRESET = /@commitlint\/config-conventional/;
const ONLY_PRESET = new RegExp(
  `extends["']?\\s*:\\s*(?:\\[\\s*|- *)?["']?${PRESET.source}["']?(?!["']?\\s*(?:,\\s*["'][^"']*["']\\s*[,\\]]|- ))`,
);
/** Settings with which commitlint takes other subjects than its preset does. */
const LOOSENED = /type-(?:enum|empty|case)|subject-empty|parserPreset|plugins|ignores|\.\.\./;
const COMMENT = /^\s*(?:\/\/|#).*/gm;

const TITLE_ACTION = /uses: *\S+\/action-semantic-pull-request@/;
const TITLE_SETTINGS = /^\s*(?:headerPattern:|types: *[|>]|types: *\w)/m;
const IN_WORKFLOW = /semantic-pull-request|semantic-pr\b|conventional-(?:commit|pr)/i;

const IN_GUIDE = /conventional[ -]?commits?/i;
const DEMAND = /\b(?:must|required?|requires|enforced?|mandatory)\b/i;
const DOUBT =
  /\b(?:not?|never|optional|if|unless|or|may|prefer\w*|used to|titles?|squash\w*)\b|n['’]t\b/i;
const DENIAL = /\b(?:not|no longer|no need|never|used to)\b|n['’]t\b/i;

/** What a tool checks outweighs what a guide says. */
export function conventionIn({
  commitlint,
  workflows,
  guide,
  subjects,
}: SubjectSources): Certainty {
  if (commitlint !== undefined) {
    const settings = commitlint.replace(COMMENT, "");
    if (ONLY_PRESET.test(settings) && !LOOSENED.test(settings)) return "required";
    return PRESET.test(settings) && !/moji|parserPreset/i.test(settings) ? "customary" : "none";
  }

  const steps = workflows.replace(COMMENT, "");
  if (TITLE_ACTION.test(steps) && !TITLE_SETTINGS.test(steps)) return "required";

  const mentions = guide.split(/[.!?]\s|\n\s*(?:\n|[-*#])/).filter((it) => IN_GUIDE.test(it));
  if (mentions.some((it) => DEMAND.test(it) && !DOUBT.test(it))) return "required";

  // The oldest may be the repository's first, which seldom follows a rule.
  const recent = subjects.slice(0, -1);
  const denied = mentions.some((it) => DENIAL.test(it) || DOUBT.test(it));
  if (!denied && recent.length >= UNBROKEN && recent.every(isConventional)) return "required";

  return IN_WORKFLOW.test(steps) || mentions.some((it) => !DENIAL.test(it)) ? "customary" : "none";
}
