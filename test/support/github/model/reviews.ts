import { git } from "./git.js";
import { nextId } from "./hub.js";
import { newWriting } from "./issues.js";
import { checkBody, checkOneOf, found, invalid } from "./refusals.js";
import { pullSummaryShape, reviewCommentShape, reviewShape } from "./shapes.js";
import { emit } from "./webhooks.js";

const STATES = ["COMMENTED", "APPROVED", "CHANGES_REQUESTED"];

export function reviewComments(repo) {
  return repo.pulls
    .flatMap((pull) => pull.threads.map((thread) => ({ pull, thread })))
    .flatMap((place) => place.thread.comments.map((comment) => ({ ...place, comment })))
    .sort((a, b) => a.comment.id - b.comment.id);
}

export function findReviewComment(repo, id) {
  return found(reviewComments(repo).find(({ comment }) => comment.id === Number(id)));
}

async function hunksOf(repo, range, path, context) {
  const diff = await git(repo, ["diff", `--unified=${context}`, range, "--", path]);

  return diff
    .split(/^(?=@@ )/m)
    .slice(1)
    .map((text) => {
      const [header, ...lines] = text.split("\n");
      const [, oldStart, oldCount = 1, newStart, newCount = 1] = header.match(
        /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))?/,
      );
      const before = { start: Number(oldStart), count: Number(oldCount) };
      const after = { start: Number(newStart), count: Number(newCount) };
      return { header, lines, before, after };
    });
}

/** The hunk from its header down to the line that the comment is about. */
async function diffHunkAt(repo, pull, path, line) {
  const hunks = await hunksOf(repo, `${pull.baseSha}...${pull.headSha}`, path, 3);
  if (line === null && hunks.length > 0) return "";

  const hunk = hunks.find(({ after }) => line >= after.start && line < after.start + after.count);
  if (!hunk) {
    const message = `${path}:${line} must be part of the diff`;
    throw invalid("PullRequestReviewComment", { field: "line", message });
  }

  const newSide = hunk.lines.flatMap((text, index) => (/^[ +]/.test(text) ? [index] : []));
  return [hunk.header, ...hunk.lines.slice(0, newSide[line - hunk.after.start] + 1)].join("\n");
}

async function newThread(repo, pull, { path, line = null, startLine = null, body }) {
  checkBody("PullRequestReviewComment", body, { required: true });

  return {
    id: `PRRT_${nextId(repo.hub)}`,
    path,
    line,
    startLine,
    originalLine: line,
    originalStartLine: startLine,
    originalCommit: pull.headSha,
    diffHunk: await diffHunkAt(repo, pull, path, line),
    resolved: false,
    resolvedBy: null,
    outdated: false,
    comments: [],
  };
}

/** After a push, a thread moves with its lines, or becomes outdated if they changed. */
export async function followThread(repo, pull, thread) {
  if (thread.originalLine === null) return;

  const last = thread.originalLine;
  const first = thread.originalStartLine ?? last;
  const hunks = await hunksOf(repo, `${thread.originalCommit}..${pull.headSha}`, thread.path, 0);

  // A pure insertion has a count of 0, and its start is the line before it.
  const above = hunks.filter(({ before }) => before.start + Math.max(before.count, 1) <= first);
  const below = hunks.filter(({ before }) => before.start + (before.count ? 0 : 1) > last);
  const shift = above.reduce((sum, { before, after }) => sum + after.count - before.count, 0);

  thread.outdated = above.length + below.length < hunks.length;
  thread.line = thread.outdated ? null : last + shift;
  thread.startLine = thread.outdated || thread.originalStartLine === null ? null : first + shift;
}

function submit(repo, pull, { by, state, body }, remarks) {
  const review = { ...newWriting(repo, "PRR", body, by), state, commit: pull.headSha };
  const pull_request = pullSummaryShape(repo, pull);
  pull.reviews.push(review);

  // Unlike REST, the webhook has the state in lower case and null for no text.
  const shape = {
    ...reviewShape(repo, pull, review),
    state: state.toLowerCase(),
    body: body || null,
  };
  emit(repo, "pull_request_review", by, { action: "submitted", review: shape, pull_request });

  review.comments = remarks.map(({ thread, text }) => {
    const comment = { ...newWriting(repo, "PRRC", text, by), reviewId: review.id };
    thread.comments.push(comment);
    emit(repo, "pull_request_review_comment", by, {
      action: "created",
      comment: reviewCommentShape(repo, { pull, thread, comment }),
      pull_request,
    });
    return comment;
  });
  return review;
}

export async function addReview(repo, pull, { by, state = "commented", body, comments = [] }) {
  checkOneOf("PullRequestReview", "state", state.toUpperCase(), STATES);
  checkBody("PullRequestReview", body);

  const threads = [];
  for (const comment of comments) threads.push(await newThread(repo, pull, comment));
  pull.threads.push(...threads);

  const remarks = threads.map((thread, index) => ({ thread, text: comments[index].body }));
  const review = submit(repo, pull, { by, state: state.toUpperCase(), body: body ?? "" }, remarks);
  return Object.assign(review, { threads });
}

/** A lone reply also makes an empty review. */
export function addReply(repo, { pull, thread }, body, by) {
  checkBody("PullRequestReviewComment", body, { required: true });

  const review = submit(repo, pull, { by, state: "COMMENTED", body: "" }, [{ thread, text: body }]);
  return review.comments[0];
}

export function resolveThread(thread, by) {
  return Object.assign(thread, { resolved: true, resolvedBy: by });
}
