import { applyPatch } from "./apply-patch.js";
import { commitChanges } from "./commit-changes.js";
import { createWorktreeBranch } from "./create-worktree-branch.js";
import { editFileBlock } from "./edit-file-block.js";
import { finishWorktreeBranch } from "./finish-worktree-branch.js";
import { gitDiff } from "./git-diff.js";
import { inspectRepoMap } from "./inspect-repo-map.js";
import { invokeSubagent } from "./invoke-subagent.js";
import { journalNote } from "./journal-note.js";
import { listFiles } from "./list-files.js";
import { loadSkill } from "./load-skill.js";
import { planCommit } from "./plan-commit.js";
import { planEdits } from "./plan-edits.js";
import { readCodebaseMemory } from "./read-codebase-memory.js";
import { readFile } from "./read-file.js";
import { readIssue } from "./read-issue.js";
import { rememberCodebase } from "./remember-codebase.js";
import { requestHumanReview } from "./request-human-review.js";
import { respondToFeedback } from "./respond-to-feedback.js";
import { revertChanges } from "./revert-changes.js";
import { reviewChanges } from "./review-changes.js";
import { runCommand } from "./run-command.js";
import type { Tool } from "./runtime/tool.js";
import { searchCode } from "./search-code.js";
import { writeFile } from "./write-file.js";

/** The order is fixed, because providers cache the tool list as part of the prompt. */
export const BUILT_IN_TOOLS: readonly Tool[] = [
  listFiles,
  inspectRepoMap,
  searchCode,
  readFile,
  planEdits,
  writeFile,
  applyPatch,
  editFileBlock,
  runCommand,
  gitDiff,
  revertChanges,
  reviewChanges,
  planCommit,
  commitChanges,
  respondToFeedback,
  requestHumanReview,
  journalNote,
  readCodebaseMemory,
  rememberCodebase,
  invokeSubagent,
  createWorktreeBranch,
  finishWorktreeBranch,
  loadSkill,
  readIssue,
];
