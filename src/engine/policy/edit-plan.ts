import { posix } from "node:path";
import {
  coveredBy,
  hasTooManyWildcards,
  isGlob,
  isInGitDirectory,
  normalisePath,
} from "../../domain/paths.js";
import type { Plan } from "../../domain/plan.js";
import type { Criterion } from "../../domain/task.js";
import { listSome } from "../../text/words.js";
import { mergeCriteria, type ProposedCriterion } from "./criteria.js";
import type { Policy } from "./policy.js";

export interface PlanInput {
  proposal: {
    summary: string;
    edits: readonly { path: string; reason: string }[];
    criteria: readonly ProposedCriterion[];
    risks?: readonly string[];
  };
  taskCriteria: readonly Criterion[];
  previous: Plan | undefined;
  /** The tracked paths. */
  files: readonly string[];
  policy: Policy;
}

export type PlanResult = { ok: true; plan: Plan; notes: string[] } | { ok: false; message: string };

type CheckedPath = { ok: true; path: string; note?: string } | { ok: false; message: string };

const MAX_PATH_LENGTH = 1024;

/** Checks a proposal against the repository and the policy. A refusal names every problem. */
export function checkPlan(input: PlanInput): PlanResult {
  const { proposal, taskCriteria, previous, files, policy } = input;
  const summary = proposal.summary.trim();
  const problems = summary === "" ? ["The summary is empty. Say what you will change."] : [];
  const notes: string[] = [];

  const reasons = new Map<string, Set<string>>();
  for (const edit of proposal.edits) {
    const checked = checkPath(edit.path.trim(), files, policy);
    if (!checked.ok) {
      problems.push(checked.message);
      continue;
    }
    if (checked.note && !reasons.has(checked.path)) notes.push(checked.note);
    reasons.set(checked.path, (reasons.get(checked.path) ?? new Set()).add(edit.reason.trim()));
  }

  const merged = mergeCriteria(proposal.criteria, taskCriteria, previous?.criteria ?? []);
  problems.push(...merged.problems);
  if (problems.length > 0) return { ok: false, message: problems.join("\n") };

  const plan: Plan = {
    summary,
    edits: [...reasons].map(([path, given]) => ({ path, reason: [...given].join("; ") })),
    criteria: merged.criteria,
    risks: (proposal.risks ?? []).map((risk) => risk.trim()).filter((risk) => risk !== ""),
  };
  return { ok: true, plan, notes: [...notes, ...merged.notes] };
}

function checkPath(given: string, files: readonly string[], policy: Policy): CheckedPath {
  if (given === "" || given.length > MAX_PATH_LENGTH) {
    return refuse(`Each edit needs a path of 1 to ${MAX_PATH_LENGTH} characters.`);
  }

  const path = normalisePath(given);
  if (path === undefined) {
    return refuse(`${given} is outside the repository. Give paths relative to its root.`);
  }
  if (isInGitDirectory(path)) return refuse(`${path} is in .git, which cannot be edited.`);
  if (hasTooManyWildcards(path)) return refuse(`${path} has too many wildcards. Name a directory.`);

  const covered = files.filter(coveredBy(path));
  const isFile = covered.includes(path);
  const isDirectory = !isFile && !isGlob(path) && (covered.length > 0 || given.endsWith("/"));

  // A directory that merely holds a protected file is fine; one protected as a whole is not.
  const refusal = policy.refusal(isDirectory ? `${path}/*` : path);
  if (refusal) return refuse(`${refusal} Plan without it, and say what a person should change.`);

  if (covered.length === 0) return { ok: true, path, note: newPathNote(path, isDirectory, files) };

  const offLimits = covered.filter((file) => policy.refusal(file));
  if (offLimits.length === 0) return { ok: true, path };
  const note = `${path} covers protected files, which must not change: ${listSome(offLimits, 5)}.`;
  return { ok: true, path, note };
}

function newPathNote(path: string, isDirectory: boolean, files: readonly string[]): string {
  if (isGlob(path)) return `${path} matches no existing file.`;
  if (isDirectory) return `${path} is a new directory.`;

  const likely = likelyIntended(path, files);
  return `${path} is a new file.${likely ? ` Did you mean ${likely}?` : ""}`;
}

/** The one existing path that differs only in case, in extension or in directory. */
function likelyIntended(path: string, files: readonly string[]): string | undefined {
  const withoutExtension = (file: string): string =>
    file.slice(0, file.length - posix.extname(file).length);
  const only = (key: (file: string) => string): string | undefined => {
    const wanted = key(path.toLowerCase());
    const found = files.filter((file) => key(file.toLowerCase()) === wanted);
    return found.length === 1 ? found[0] : undefined;
  };

  return only((file) => file) ?? only(withoutExtension) ?? only((file) => posix.basename(file));
}

function refuse(message: string): CheckedPath {
  return { ok: false, message };
}
