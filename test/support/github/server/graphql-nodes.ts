// The objects that GraphQL queries walk. A connection is given as a plain array.
import { accountOf, BOT, findRepository } from "../model/hub.js";
import { react } from "../model/issues.js";
import { issuesClosedBy, markReady } from "../model/pulls.js";
import { updateRefIf } from "../model/pushes.js";
import { Refusal } from "../model/refusals.js";
import { addReply, resolveThread, reviewComments } from "../model/reviews.js";
import { ASSOCIATION, itemUrl, webUrl } from "../model/shapes.js";
import { reaches, requirePermission } from "./auth.js";

function resolved(thing, description) {
  if (!thing) throw new Refusal(404, `Could not resolve to ${description}.`);
  return thing;
}

function actorNode(repo, login) {
  if (login === null) return null;

  const { id, type } = accountOf(repo.hub, login);
  return { __typename: type, id: `U_${id}`, databaseId: id, login: login.replace(/\[bot\]$/, "") };
}

function writingNode(repo, __typename, writing, url) {
  return {
    __typename,
    url,
    id: writing.nodeId,
    // Too large for the schema's Int, so asking for it is an error.
    databaseId: writing.id,
    fullDatabaseId: String(writing.id),
    body: writing.body ?? "",
    author: actorNode(repo, writing.author),
    authorAssociation: ASSOCIATION,
    viewerDidAuthor: writing.author === BOT,
    isMinimized: false,
    createdAt: writing.createdAt,
    publishedAt: writing.createdAt,
    updatedAt: writing.updatedAt,
    lastEditedAt: writing.editedAt,
    editor: actorNode(repo, writing.editor),
  };
}

function itemNode(repo, item) {
  const url = itemUrl(repo, item);
  return {
    ...writingNode(repo, item.isPull ? "PullRequest" : "Issue", item, url),
    number: item.number,
    title: item.title,
    state: item.merged ? "MERGED" : item.state.toUpperCase(),
    closed: item.state === "closed",
    repository: repositoryFields(repo),
    labels: item.labels.map((name) => ({ name })),
    comments: () =>
      item.comments.map((comment) =>
        writingNode(repo, "IssueComment", comment, `${url}#issuecomment-${comment.id}`),
      ),
  };
}

function placeFields(thread) {
  const { path, line, startLine, originalLine, originalStartLine } = thread;
  const subjectType = originalLine === null ? "FILE" : "LINE";
  return { path, line, startLine, originalLine, originalStartLine, subjectType };
}

function reviewCommentNode(repo, { pull, thread, comment }) {
  const url = `${itemUrl(repo, pull)}#discussion_r${comment.id}`;
  const [first] = thread.comments;
  const review = pull.reviews.find(({ id }) => id === comment.reviewId);

  return {
    ...writingNode(repo, "PullRequestReviewComment", comment, url),
    ...placeFields(thread),
    state: "SUBMITTED",
    diffHunk: thread.diffHunk,
    outdated: thread.outdated,
    originalCommit: { oid: thread.originalCommit },
    commit: { oid: thread.outdated ? thread.originalCommit : pull.headSha },
    pullRequestReview: () => reviewNode(repo, pull, review),
    replyTo: () =>
      comment === first ? null : reviewCommentNode(repo, { pull, thread, comment: first }),
  };
}

function threadNode(repo, { pull, thread }) {
  return {
    __typename: "PullRequestReviewThread",
    ...placeFields(thread),
    id: thread.id,
    diffSide: "RIGHT",
    isResolved: thread.resolved,
    isOutdated: thread.outdated,
    isCollapsed: thread.resolved,
    resolvedBy: actorNode(repo, thread.resolvedBy),
    viewerCanReply: true,
    viewerCanResolve: !thread.resolved,
    pullRequest: () => pullNode(repo, pull),
    comments: () =>
      thread.comments.map((comment) => reviewCommentNode(repo, { pull, thread, comment })),
  };
}

function reviewNode(repo, pull, review) {
  const url = `${itemUrl(repo, pull)}#pullrequestreview-${review.id}`;
  return {
    ...writingNode(repo, "PullRequestReview", review, url),
    state: review.state,
    submittedAt: review.createdAt,
    commit: { oid: review.commit },
    comments: () =>
      reviewComments(repo)
        .filter(({ comment }) => comment.reviewId === review.id)
        .map((place) => reviewCommentNode(repo, place)),
  };
}

function pullNode(repo, pull) {
  return {
    ...itemNode(repo, pull),
    isDraft: pull.draft,
    merged: pull.merged,
    isCrossRepository: pull.fork !== null,
    headRefName: pull.head,
    headRefOid: pull.headSha,
    baseRefName: pull.base,
    baseRefOid: pull.baseSha,
    reviewThreads: () => pull.threads.map((thread) => threadNode(repo, { pull, thread })),
    closingIssuesReferences: () => issuesClosedBy(repo, pull).map((issue) => itemNode(repo, issue)),
    reviews: ({ states }) =>
      pull.reviews
        .filter((review) => states?.includes(review.state) ?? true)
        .map((review) => reviewNode(repo, pull, review)),
  };
}

function repositoryFields(repo) {
  return {
    __typename: "Repository",
    id: `R_${repo.id}`,
    databaseId: repo.id,
    name: repo.name,
    nameWithOwner: repo.fullName,
    owner: actorNode(repo, repo.owner),
    url: webUrl(repo),
  };
}

function repositoryNode(repo, token) {
  const numbered = (items, number, kind) =>
    resolved(
      items.find((item) => item.number === number),
      `${kind} with the number of ${number}`,
    );

  return {
    ...repositoryFields(repo),
    issue({ number }) {
      requirePermission(token, "issues", "read");
      return itemNode(repo, numbered(repo.issues, number, "an Issue"));
    },
    pullRequest({ number }) {
      requirePermission(token, "pull_requests", "read");
      return pullNode(repo, numbered(repo.pulls, number, "a PullRequest"));
    },
  };
}

export function rootNode(hub, token) {
  const pulls = hub.repositories
    .filter((repo) => reaches(token, repo))
    .flatMap((repo) => repo.pulls.map((pull) => ({ id: pull.nodeId, repo, pull })));
  const threads = pulls.flatMap((place) =>
    place.pull.threads.map((thread) => ({ ...place, id: thread.id, thread })),
  );
  const reviews = pulls.flatMap((place) =>
    place.pull.reviews.map((review) => ({ ...place, id: review.nodeId, review })),
  );

  function locate(places, id, permissions) {
    const match = places.find((candidate) => candidate.id === id);
    const place = resolved(match, `a node with the global id of '${id}'`);
    for (const [name, level] of Object.entries(permissions)) requirePermission(token, name, level);
    return place;
  }

  // GitHub wants write on contents too for resolving and for marking as ready.
  const bothWrites = { pull_requests: "write", contents: "write" };

  return {
    repository({ owner, name }) {
      const repo = findRepository(hub, owner, name);
      resolved(reaches(token, repo), `a Repository with the name '${owner}/${name}'`);
      return repositoryNode(repo, token);
    },
    node({ id }) {
      const place = locate([...pulls, ...threads], id, { pull_requests: "read" });
      return place.thread ? threadNode(place.repo, place) : pullNode(place.repo, place.pull);
    },
    addPullRequestReviewThreadReply({ input }) {
      const place = locate(threads, input.pullRequestReviewThreadId, { pull_requests: "write" });
      const comment = addReply(place.repo, place, input.body, BOT);
      return mutated(input, { comment: reviewCommentNode(place.repo, { ...place, comment }) });
    },
    addReaction({ input }) {
      const { repo, review } = locate(reviews, input.subjectId, { pull_requests: "write" });
      react(repo, review, input.content.toLowerCase(), BOT);
      return mutated(input, {});
    },
    resolveReviewThread({ input }) {
      const place = locate(threads, input.threadId, bothWrites);
      resolveThread(place.thread, BOT);
      return mutated(input, { thread: threadNode(place.repo, place) });
    },
    async updateRefs({ input }) {
      const repositories = hub.repositories
        .filter((repo) => reaches(token, repo))
        .map((repo) => ({ id: `R_${repo.id}`, repo }));
      const { repo } = locate(repositories, input.repositoryId, { contents: "write" });

      for (const update of input.refUpdates) await updateRefIf(repo, update, BOT);
      return mutated(input, {});
    },
    markPullRequestReadyForReview({ input }) {
      const { repo, pull } = locate(pulls, input.pullRequestId, bothWrites);
      markReady(repo, pull, BOT);
      return mutated(input, { pullRequest: pullNode(repo, pull) });
    },
  };
}

function mutated(input, fields) {
  return { clientMutationId: input.clientMutationId ?? null, ...fields };
}
