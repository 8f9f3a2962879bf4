import { basename } from "node:path/posix";
import { askGit, git, resolveCommit } from "../model/git.js";
import { createLabel, findLabel } from "../model/issues.js";
import { found, Refusal } from "../model/refusals.js";
import { labelShape, repositoryShape, userShape } from "../model/shapes.js";
import { access } from "../server/auth.js";
import { list } from "../server/paging.js";

const COARSE_PERMISSIONS = { maintain: "write", triage: "read" };
const INLINE_CONTENT_LIMIT = 1024 * 1024;

async function directoryListing(repo, tree, directory) {
  const entries = (await git(repo, ["ls-tree", "-z", tree])).split("\0").filter(Boolean);

  return entries.map((entry) => {
    const [, kind, sha, name] = entry.match(/^\d+ (\w+) (\w+)\t(.*)$/s);
    const path = directory ? `${directory}/${name}` : name;
    return { type: kind === "tree" ? "dir" : "file", name, path, sha };
  });
}

async function contents(c) {
  const repo = access(c, "contents", "read");
  const path = c.req.param("path") ?? "";
  const ref = c.req.query("ref") ?? repo.defaultBranch;

  const commit = await resolveCommit(repo, ref);
  if (!commit) throw new Refusal(404, `No commit found for the ref ${ref}`);

  const sha = found(await askGit(repo, ["rev-parse", "--verify", "-q", `${commit}:${path}`]));
  const kind = found(await askGit(repo, ["cat-file", "-t", sha]));
  if (kind === "tree") return c.json(await directoryListing(repo, sha, path));

  const options = { encoding: "buffer", stripFinalNewline: false };
  const bytes = Buffer.from(await git(repo, ["cat-file", "blob", sha], options));
  if (c.req.header("accept")?.includes(".raw")) {
    return c.body(bytes, 200, { "content-type": "application/vnd.github.raw; charset=utf-8" });
  }

  const inline =
    bytes.length > INLINE_CONTENT_LIMIT
      ? { encoding: "none", content: "" }
      : { encoding: "base64", content: bytes.toString("base64").replace(/.{1,60}/g, "$&\n") };
  return c.json({ type: "file", name: basename(path), path, sha, size: bytes.length, ...inline });
}

export function repositoryRoutes(api) {
  api.get("/", (c) => c.json(repositoryShape(access(c))));
  api.get("/contents", contents);
  api.get("/contents/:path{.+}", contents);

  api.get("/collaborators/:login/permission", (c) => {
    const repo = access(c);
    const login = c.req.param("login");
    const role = Object.hasOwn(repo.people, login) ? found(repo.people[login]) : "read";

    const permission = COARSE_PERMISSIONS[role] ?? role;
    return c.json({ permission, role_name: role, user: userShape(repo.hub, login) });
  });

  api.get("/git/ref/:ref{.+}", (c) => {
    const repo = access(c, "contents", "read");
    const ref = c.req.param("ref");
    const sha = found(ref.startsWith("heads/") && repo.tips.get(ref.slice("heads/".length)));
    return c.json({ ref: `refs/${ref}`, object: { type: "commit", sha } });
  });

  api.get("/branches/:name{.+}", (c) => {
    const name = c.req.param("name");
    const sha = access(c, "contents", "read").tips.get(name);
    if (!sha) throw new Refusal(404, "Branch not found");
    return c.json({ name, commit: { sha }, protected: false });
  });

  api.get("/rules/branches/:name{.+}", (c) => {
    const sets = access(c).rulesets.filter(({ branches }) => branches.test(c.req.param("name")));
    const rules = sets.flatMap(({ id, rules }) => rules.map((it) => ({ ...it, ruleset_id: id })));
    return list(c, rules, (rule) => rule);
  });

  api.get("/rulesets/:id", (c) => {
    const { id, bypass } = found(access(c).rulesets[Number(c.req.param("id")) - 1]);
    return c.json({ id, current_user_can_bypass: bypass });
  });

  api.get("/activity", (c) => {
    const ref = c.req.query("ref");
    const pushes = access(c, "contents").pushes.filter((it) => `refs/heads/${it.branch}` === ref);
    return c.json(pushes.toReversed().map(({ before, after }) => ({ ref, before, after })));
  });

  api.get("/labels/:name", (c) => {
    const repo = access(c, "issues", "read");
    return c.json(labelShape(repo, found(findLabel(repo, c.req.param("name"))).name));
  });

  api.post("/labels", (c) => {
    const repo = access(c, "issues", "write");
    return c.json(labelShape(repo, createLabel(repo, c.var.body).name), 201);
  });
}
