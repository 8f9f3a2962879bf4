import { BOT } from "../model/hub.js";
import { addComment, editComment, findComment, findItem, react } from "../model/issues.js";
import { findReviewComment } from "../model/reviews.js";
import { apiUrl, commentShape, issueShape, userShape } from "../model/shapes.js";
import { access } from "../server/auth.js";
import { list } from "../server/paging.js";

/** The issue routes also serve pull requests, under the permission for those. */
function accessTo(c, item, level) {
  return access(c, item.isPull ? "pull_requests" : "issues", level);
}

function itemAt(c, level) {
  const item = findItem(access(c), c.req.param("number"));
  return { repo: accessTo(c, item, level), item };
}

function commentAt(c, level) {
  const place = findComment(access(c), c.req.param("id"));
  return { repo: accessTo(c, place.item, level), ...place };
}

function addReaction(c, repo, writing) {
  const { reaction, isNew } = react(repo, writing, c.var.body.content, BOT);
  const shape = { id: reaction.id, content: reaction.content, user: userShape(repo.hub, BOT) };
  return c.json(shape, isNew ? 201 : 200);
}

export function issueRoutes(api) {
  api.get("/issues/comments/:id", (c) => {
    const { repo, item, comment } = commentAt(c, "read");
    return c.json(commentShape(repo, item, comment));
  });

  api.patch("/issues/comments/:id", (c) => {
    const { repo, item, comment } = commentAt(c, "write");
    editComment(repo, { item, comment }, c.var.body.body, BOT);
    return c.json(commentShape(repo, item, comment));
  });

  api.get("/issues/:number{[0-9]+}", (c) => {
    const { repo, item } = itemAt(c, "read");

    // What a client sees that has followed the redirect to the issue's new repository.
    const moved = item.movedTo && { repository_url: apiUrl({ ...repo, fullName: item.movedTo }) };
    return c.json({ ...issueShape(repo, item), ...moved });
  });

  api.get("/issues/:number/events", (c) => {
    const { repo, item } = itemAt(c, "read");
    return list(c, item.events, ({ by, ...event }) => ({
      ...event,
      actor: userShape(repo.hub, by),
    }));
  });

  api.get("/issues/:number/comments", (c) => {
    const { repo, item } = itemAt(c, "read");
    const since = Date.parse(c.req.query("since")) || 0;
    const comments = item.comments.filter(({ updatedAt }) => Date.parse(updatedAt) >= since);
    return list(c, comments, (comment) => commentShape(repo, item, comment));
  });

  api.post("/issues/:number/comments", (c) => {
    const { repo, item } = itemAt(c, "write");
    return c.json(commentShape(repo, item, addComment(repo, item, c.var.body.body, BOT)), 201);
  });

  api.post("/issues/:number/reactions", (c) => {
    const { repo, item } = itemAt(c, "write");
    return addReaction(c, repo, item);
  });

  api.post("/issues/comments/:id/reactions", (c) => {
    const { repo, comment } = commentAt(c, "write");
    return addReaction(c, repo, comment);
  });

  api.post("/pulls/comments/:id/reactions", (c) => {
    const repo = access(c, "pull_requests", "write");
    return addReaction(c, repo, findReviewComment(repo, c.req.param("id")).comment);
  });
}
