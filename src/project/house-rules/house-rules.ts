import { z } from "zod";
import { normaliseText } from "../../text/text-file.js";
import { clip } from "../../text/truncate.js";
import { excerptContributing } from "./contributing.js";
import { isConventional, typeOf } from "./conventional.js";
import {
  findInstructions,
  type RuleDocument,
  type RuleReader,
  withImports,
} from "./instructions.js";
import { conventionIn } from "./subject-rule.js";

/** How a repository wants contributions to look. */
export interface HouseRules {
  /** What it tells coding agents about the whole repository. */
  instructions: RuleDocument[];
  contributing?: RuleDocument;
  pullRequestTemplate?: RuleDocument;
  conventionalCommits: boolean;
  /** That is a certain rule, and not only a custom, so another subject is refused. */
  conventionRequired: boolean;
  /** Recent subjects that show the house style. */
  exampleSubjects: string[];
  /** Whether commits need a Developer Certificate of Origin sign-off. */
  signOff: boolean;
  changesets: boolean;
}

export interface RuleSource extends RuleReader {
  /** Recent commit subjects, newest first. */
  subjects: readonly string[];
}

const MAX_INSTRUCTIONS = 16_000;
const MAX_TEMPLATE = 8000;
const MAX_WORKFLOWS = 40;
const MAX_EXAMPLES = 8;
/** Fewer subjects than this are no evidence of a convention. */
const MIN_SUBJECTS = 3;

// Each list is in order of preference. GitHub looks in .github, then the root, then docs.
const CONTRIBUTING = inCommunityFolders(/contributing(?:\.(?:md|markdown|rst|txt|adoc))?/);
const TEMPLATES = [
  ...inCommunityFolders(/pull_request_template(?:\.(?:md|txt))?/),
  ...inCommunityFolders(/pull_request_template\/[^/]+\.md/),
];

const WORKFLOW = /^\.github\/workflows\/[^/]+\.ya?ml$/;
const COMMITLINT_FILE = /^(?:\.config\/)?(?:\.?commitlintrc|commitlint\.config\.)/;
const SEMANTIC_FILE = /^\.github\/semantic\.ya?ml$/;
const SIGN_OFF_FILE = /^(?:\.github\/dco\.ya?ml|DCO(?:\.md|\.txt)?)$/i;
const SIGN_OFF_IN_GUIDE =
  /[Ss]igned-off-by|[Cc]ertificate of [Oo]rigin|\bDCO\b|--signoff|git commit -s\b/;
const SIGN_OFF_IN_WORKFLOW = /\bdco-(?:check|action)|\/dco@/i;
/** Subjects that update bots write, in their own style. */
const AUTOMATED_SUBJECT = /^\w+\(deps(?:-dev)?\)|^Bump \S+ from |^Merge /;

export async function readHouseRules(source: RuleSource): Promise<HouseRules> {
  const [instructions, guide, template, workflows, commitlint] = await Promise.all([
    readInstructions(source),
    readFirst(source, CONTRIBUTING),
    readFirst(source, TEMPLATES),
    readWorkflows(source),
    readCommitlint(source),
  ]);
  const hasFile = (pattern: RegExp): boolean => source.files.some((path) => pattern.test(path));
  const subjects = source.subjects.filter((subject) => !AUTOMATED_SUBJECT.test(subject));

  const convention = conventionIn({ commitlint, workflows, guide: guide?.text ?? "", subjects });
  const conventionalCommits =
    convention !== "none" || hasFile(SEMANTIC_FILE) || mostlyConventional(subjects);
  const signOff =
    hasFile(SIGN_OFF_FILE) ||
    SIGN_OFF_IN_GUIDE.test(guide?.text ?? "") ||
    SIGN_OFF_IN_WORKFLOW.test(workflows);
  const examples = conventionalCommits ? subjects.filter(typeOf) : subjects;

  return {
    instructions,
    contributing: guide && { path: guide.path, text: excerptContributing(guide.text) },
    pullRequestTemplate: template && bounded(template, MAX_TEMPLATE),
    conventionalCommits,
    conventionRequired: convention === "required",
    // A squash merge adds the pull request's number, and a model would invent one to match.
    exampleSubjects: [...new Set(examples)]
      .slice(0, MAX_EXAMPLES)
      .map((text) => clip(text.replace(/ \(#\d+\)$/, ""), 120)),
    signOff,
    changesets: source.files.includes(".changeset/config.json"),
  };
}

function inCommunityFolders(name: RegExp): RegExp[] {
  return ["\\.github/", "", "docs/"].map((folder) => new RegExp(`^${folder}${name.source}$`, "i"));
}

async function readInstructions(source: RuleSource): Promise<RuleDocument[]> {
  const general = (await findInstructions(source)).filter(({ globs }) => globs.length === 0);
  return withImports(source, general, MAX_INSTRUCTIONS);
}

async function readCommitlint(source: RuleSource): Promise<string | undefined> {
  const file = await readFirst(source, [COMMITLINT_FILE]);
  if (file) return file.text;

  const manifest = await readFirst(source, [/^package\.json$/]);
  try {
    const { commitlint } = z
      .object({ commitlint: z.looseObject({}) })
      .parse(JSON.parse(manifest?.text ?? ""));
    return JSON.stringify(commitlint);
  } catch {
    // No manifest, a broken one, or one with no such key.
    return undefined;
  }
}

async function readFirst(source: RuleSource, names: RegExp[]): Promise<RuleDocument | undefined> {
  for (const name of names) {
    const path = source.files.find((file) => name.test(file));
    const document = path && (await readDocument(source, path));
    if (document) return document;
  }
  return undefined;
}

async function readDocument(source: RuleSource, path: string): Promise<RuleDocument | undefined> {
  const text = normaliseText((await source.read(path)) ?? "").trim();
  return text === "" ? undefined : { path, text };
}

/** One at a time, since each read may start a process. */
async function readWorkflows(source: RuleSource): Promise<string> {
  const paths = source.files.filter((path) => WORKFLOW.test(path)).slice(0, MAX_WORKFLOWS);
  const texts: string[] = [];
  for (const path of paths) texts.push((await source.read(path)) ?? "");
  return texts.join("\n");
}

function mostlyConventional(subjects: string[]): boolean {
  const count = subjects.filter(isConventional).length;
  return subjects.length >= MIN_SUBJECTS && count > subjects.length / 2;
}

function bounded({ path, text }: RuleDocument, max: number): RuleDocument {
  return { path, text: clip(text, max) };
}
