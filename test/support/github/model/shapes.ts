// The JSON that REST answers and webhook payloads share.
import { accountOf, BOT } from "./hub.js";

/** Says nothing about access, so code that trusts it fails its tests. */
export const ASSOCIATION = "CONTRIBUTOR";

export const apiUrl = (repo, path = "") => `${repo.hub.url}/api/v3/repos/${repo.fullName}${path}`;
export const webUrl = (repo, path = "") => `${repo.hub.url}/${repo.fullName}${path}`;
export const itemUrl = (repo, item) =>
  webUrl(repo, `/${item.isPull ? "pull" : "issues"}/${item.number}`);

export function userShape(hub, login) {
  if (login === null) return null;

  const { id, type } = accountOf(hub, login);
  return {
    login,
    id,
    node_id: `U_${id}`,
    type,
    site_admin: false,
    url: `${hub.url}/api/v3/users/${encodeURIComponent(login)}`,
    html_url: `${hub.url}/${login}`,
  };
}

export function appShape(hub, app = hub.app) {
  return {
    id: app.id,
    node_id: `A_${app.id}`,
    client_id: app.clientId,
    slug: app.slug,
    name: app.name,
    owner: app.enterprise ?? userShape(hub, app.owner),
    html_url: `${hub.url}/github-apps/${app.slug}`,
    permissions: { ...app.permissions },
    events: app.events ?? [
      "check_run",
      "check_suite",
      "issue_comment",
      "issues",
      "pull_request",
      "pull_request_review",
      "pull_request_review_comment",
      "push",
      "status",
      "workflow_run",
    ],
  };
}

export function repositoryShape(repo) {
  return {
    id: repo.id,
    node_id: `R_${repo.id}`,
    name: repo.name,
    full_name: repo.fullName,
    owner: userShape(repo.hub, repo.owner),
    private: repo.visibility !== "public",
    visibility: repo.visibility,
    description: null,
    fork: Boolean(repo.isFork),
    archived: false,
    disabled: false,
    default_branch: repo.defaultBranch,
    url: apiUrl(repo),
    html_url: webUrl(repo),
    clone_url: webUrl(repo, ".git"),
  };
}

export function labelShape(repo, name) {
  const label = repo.labels.find((candidate) => candidate.name === name);
  const url = apiUrl(repo, `/labels/${encodeURIComponent(name)}`);
  return { ...label, node_id: `LA_${label.id}`, url, default: false };
}

function writingShape(repo, writing) {
  return {
    id: writing.id,
    node_id: writing.nodeId,
    user: userShape(repo.hub, writing.author),
    author_association: ASSOCIATION,
    body: writing.body,
    created_at: writing.createdAt,
    updated_at: writing.updatedAt,
  };
}

function itemShape(repo, item) {
  return {
    ...writingShape(repo, item),
    number: item.number,
    title: item.title,
    state: item.state,
    locked: false,
    labels: item.labels.map((name) => labelShape(repo, name)),
    assignee: null,
    assignees: [],
    milestone: null,
    comments: item.comments.length,
    closed_at: item.closedAt,
    html_url: itemUrl(repo, item),
    comments_url: apiUrl(repo, `/issues/${item.number}/comments`),
  };
}

export function issueShape(repo, item) {
  const issue = {
    ...itemShape(repo, item),
    url: apiUrl(repo, `/issues/${item.number}`),
    repository_url: apiUrl(repo),
  };
  if (!item.isPull) return issue;

  const url = apiUrl(repo, `/pulls/${item.number}`);
  const pull_request = { url, html_url: issue.html_url, merged_at: item.mergedAt };
  return { ...issue, draft: item.draft, pull_request };
}

function sideShape(repo, ref, sha) {
  const user = userShape(repo.hub, repo.owner);
  return { label: `${repo.owner}:${ref}`, ref, sha, user, repo: repositoryShape(repo) };
}

function headShape(repo, { fork, head, headSha }) {
  if (!fork) return sideShape(repo, head, headSha);

  const { id, owner } = fork;
  const forked = { ...repo, id, owner, fullName: `${owner}/${repo.name}`, isFork: true };
  const side = sideShape(forked, head, headSha);
  return fork.deleted ? { ...side, repo: null } : side;
}

/** The short form, of lists and review events: it does not say `merged` or `mergeable`. */
export function pullSummaryShape(repo, pull) {
  return {
    ...itemShape(repo, pull),
    url: apiUrl(repo, `/pulls/${pull.number}`),
    issue_url: apiUrl(repo, `/issues/${pull.number}`),
    draft: pull.draft,
    head: headShape(repo, pull),
    base: sideShape(repo, pull.base, pull.baseSha),
    merged_at: pull.mergedAt,
    merge_commit_sha: pull.mergeCommit,
    requested_reviewers: [],
    requested_teams: [],
  };
}

export function pullShape(repo, pull, mergeable = null) {
  return {
    ...pullSummaryShape(repo, pull),
    merged: pull.merged,
    merged_by: userShape(repo.hub, pull.mergedBy),
    mergeable,
    mergeable_state: { true: "clean", false: "dirty", null: "unknown" }[mergeable],
    maintainer_can_modify: false,
  };
}

export function commentShape(repo, item, comment) {
  return {
    ...writingShape(repo, comment),
    url: apiUrl(repo, `/issues/comments/${comment.id}`),
    html_url: `${itemUrl(repo, item)}#issuecomment-${comment.id}`,
    issue_url: apiUrl(repo, `/issues/${item.number}`),
    performed_via_github_app: comment.author === BOT ? appShape(repo.hub) : null,
  };
}

export function reviewShape(repo, pull, review) {
  const { created_at, updated_at: _, ...writing } = writingShape(repo, review);
  return {
    ...writing,
    state: review.state,
    commit_id: review.commit,
    submitted_at: created_at,
    html_url: `${itemUrl(repo, pull)}#pullrequestreview-${review.id}`,
    pull_request_url: apiUrl(repo, `/pulls/${pull.number}`),
  };
}

export function reviewCommentShape(repo, { pull, thread, comment }) {
  const [first] = thread.comments;
  return {
    ...writingShape(repo, comment),
    ...(comment === first ? {} : { in_reply_to_id: first.id }),
    pull_request_review_id: comment.reviewId,
    path: thread.path,
    diff_hunk: thread.diffHunk,
    subject_type: thread.originalLine === null ? "file" : "line",
    side: "RIGHT",
    line: thread.line,
    original_line: thread.originalLine,
    start_line: thread.startLine,
    original_start_line: thread.originalStartLine,
    commit_id: thread.outdated ? thread.originalCommit : pull.headSha,
    original_commit_id: thread.originalCommit,
    url: apiUrl(repo, `/pulls/comments/${comment.id}`),
    html_url: `${itemUrl(repo, pull)}#discussion_r${comment.id}`,
    pull_request_url: apiUrl(repo, `/pulls/${pull.number}`),
  };
}
