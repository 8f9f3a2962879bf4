import { isAncestor, mergesCleanly, resolveCommit } from "../model/git.js";
import { BOT } from "../model/hub.js";
import { editItem, setState } from "../model/issues.js";
import { findPull, headLabel, openPull } from "../model/pulls.js";
import { found, invalid, Refusal } from "../model/refusals.js";
import { addReply, findReviewComment, reviewComments } from "../model/reviews.js";
import { pullShape, pullSummaryShape, reviewCommentShape, reviewShape } from "../model/shapes.js";
import { access } from "../server/auth.js";
import { list } from "../server/paging.js";

function pullAt(c, level) {
  const repo = access(c, "pull_requests", level);
  return { repo, pull: findPull(repo, c.req.param("number")) };
}

/** GitHub only starts to work this out when asked, so the first answer for a state is null. */
function mergeability(repo, pull) {
  const base = repo.tips.get(pull.base);
  if (pull.state !== "open" || !base) return null;

  const key = `${base} ${pull.headSha}`;
  if (repo.mergesComputed.has(key)) return mergesCleanly(repo, base, pull.headSha);

  repo.mergesComputed.add(key);
  return null;
}

function reply(c, commentId) {
  const { repo, pull } = pullAt(c, "write");
  const place = findReviewComment(repo, commentId);
  found(place.pull === pull);
  if (place.comment !== place.thread.comments[0]) {
    const message = "Replies to replies are not supported";
    throw invalid("PullRequestReviewComment", { field: "in_reply_to", message });
  }

  const comment = addReply(repo, place, c.var.body.body, BOT);
  return c.json(reviewCommentShape(repo, { ...place, comment }), 201);
}

export async function commitAt(c, repo) {
  const sha = await resolveCommit(repo, c.req.param("ref"));
  if (!sha) throw new Refusal(422, `No commit found for SHA: ${c.req.param("ref")}`);
  return sha;
}

export function pullRoutes(api) {
  api.post("/pulls", async (c) => {
    const repo = access(c, "pull_requests", "write");
    const { title, body, base, draft } = c.var.body;
    const head = c.var.body.head?.replace(`${repo.owner}:`, "");

    const pull = await openPull(repo, { title, body, head, base, draft, by: BOT });
    return c.json(pullShape(repo, pull), 201);
  });

  api.get("/pulls", (c) => {
    const repo = access(c, "pull_requests", "read");
    const { state = "open", head, base, direction } = c.req.query();

    // Without its "owner:" prefix, `head` filters nothing.
    const pulls = repo.pulls
      .filter((pull) => state === "all" || pull.state === state)
      .filter((pull) => !head?.includes(":") || headLabel(repo, pull) === head)
      .filter((pull) => !base || pull.base === base);
    if (direction !== "asc") pulls.reverse();
    return list(c, pulls, (pull) => pullSummaryShape(repo, pull));
  });

  api.get("/pulls/comments/:id", (c) => {
    const repo = access(c, "pull_requests", "read");
    return c.json(reviewCommentShape(repo, findReviewComment(repo, c.req.param("id"))));
  });

  api.get("/pulls/:number{[0-9]+}", async (c) => {
    const { repo, pull } = pullAt(c, "read");
    return c.json(pullShape(repo, pull, await mergeability(repo, pull)));
  });

  api.patch("/pulls/:number", (c) => {
    const { repo, pull } = pullAt(c, "write");
    const { title, body, state = pull.state } = c.var.body;

    editItem(repo, pull, { title, body, by: BOT });
    setState(repo, pull, state, BOT);
    return c.json(pullShape(repo, pull));
  });

  api.get("/pulls/:number/reviews", (c) => {
    const { repo, pull } = pullAt(c, "read");
    return list(c, pull.reviews, (review) => reviewShape(repo, pull, review));
  });

  api.get("/pulls/:number/reviews/:id", (c) => {
    const { repo, pull } = pullAt(c, "read");
    const review = pull.reviews.find(({ id }) => id === Number(c.req.param("id")));
    return c.json(reviewShape(repo, pull, found(review)));
  });

  api.get("/pulls/:number/comments", (c) => {
    const { repo, pull } = pullAt(c, "read");
    const places = reviewComments(repo).filter((place) => place.pull === pull);
    return list(c, places, (place) => reviewCommentShape(repo, place));
  });

  api.post("/pulls/:number/comments/:id/replies", (c) => reply(c, c.req.param("id")));

  api.get("/commits/:ref/pulls", async (c) => {
    const repo = access(c, "pull_requests", "read");
    const sha = await commitAt(c, repo);
    const pulls = [];

    for (const pull of repo.pulls.filter(({ state, merged }) => state === "open" || merged)) {
      const inHead = await isAncestor(repo, sha, pull.headSha);
      const introduced = inHead && !(await isAncestor(repo, sha, pull.baseSha));
      if (introduced || pull.mergeCommit === sha) pulls.push(pull);
    }
    return list(c, pulls, (pull) => pullSummaryShape(repo, pull));
  });
}
