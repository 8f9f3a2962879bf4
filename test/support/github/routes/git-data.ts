// The Git Data API. A commit with no author, committer or signature gets a signature header, which
// changes its id as GitHub's does but is no real signature.
import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { askGit, git, isAncestor, NO_COMMIT } from "../model/git.js";
import { BOT } from "../model/hub.js";
import { changeBranches } from "../model/pushes.js";
import { found, Refusal } from "../model/refusals.js";
import { access } from "../server/auth.js";

const MAX_BLOB_BYTES = 40 * 2 ** 20;
const TYPES = { 100644: "blob", 100755: "blob", 120000: "blob", 160000: "commit" };

const isA = async (repo, type, sha) =>
  /^[0-9a-f]{40}$/.test(sha) && (await askGit(repo, ["cat-file", "-t", sha])) === type;

async function requireObject(repo, type, sha) {
  if (!(await isA(repo, type, sha))) throw new Refusal(422, `${sha} is not a valid ${type}`);
}

async function createBlob(c) {
  const repo = access(c, "contents", "write");
  const { content, encoding = "utf-8" } = c.var.body;
  const input = Buffer.from(content, encoding);
  if (input.length > MAX_BLOB_BYTES) throw new Refusal(422, "Your input was too large to process");

  return c.json({ sha: await git(repo, ["hash-object", "-w", "--stdin"], { input }) }, 201);
}

async function indexLine(repo, base, { path, mode, type, sha }) {
  if (TYPES[mode] !== type) throw new Refusal(422, "Must supply a valid tree.mode and tree.type");
  if (path.startsWith(".github/workflows/")) {
    throw new Refusal(403, "Resource not accessible by integration");
  }

  if (sha === null) {
    if (!(await git(repo, ["ls-tree", base, "--", path]))) {
      throw new Refusal(422, "GitRPC::BadObjectState");
    }
    return `0 ${NO_COMMIT}\t${path}\0`;
  }

  if (type === "blob") await requireObject(repo, "blob", sha);
  return `${mode} ${sha}\t${path}\0`;
}

async function createTree(c) {
  const repo = access(c, "contents", "write");
  const { base_tree: base, tree } = c.var.body;
  if (!tree?.length) throw new Refusal(422, "Invalid tree info");
  await requireObject(repo, "tree", base);

  let input = "";
  for (const entry of tree) input += await indexLine(repo, base, entry);

  const env = { GIT_INDEX_FILE: join(repo.gitDir, `index-${randomUUID()}`) };
  await git(repo, ["read-tree", base], { env });
  await git(repo, ["update-index", "-z", "--index-info"], { env, input });
  const sha = await git(repo, ["write-tree"], { env });
  await rm(env.GIT_INDEX_FILE);

  return c.json({ sha }, 201);
}

async function createCommit(c) {
  const repo = access(c, "contents", "write");
  const { message, tree, parents = [], author, committer, signature } = c.var.body;
  await requireObject(repo, "tree", tree);
  for (const parent of parents) await requireObject(repo, "commit", parent);

  const verified = repo.signsCommits && !author && !committer && !signature;
  const now = `${Math.floor(Date.now() / 1000)} +0000`;
  const headers = [
    `tree ${tree}`,
    ...parents.map((parent) => `parent ${parent}`),
    `author ${BOT} <${BOT}@example.invalid> ${now}`,
    `committer GitHub <noreply@example.invalid> ${now}`,
    ...(verified ? [`gpgsig stand-in ${randomUUID()}`] : []),
  ];

  const input = `${headers.join("\n")}\n\n${message}`;
  const sha = await git(repo, ["hash-object", "-t", "commit", "-w", "--stdin"], { input });
  const verification = { verified, reason: verified ? "valid" : "unsigned" };
  return c.json({ sha, tree: { sha: tree }, verification }, 201);
}

/** `check` is given the branch's head, if it has one, and throws to refuse. */
function setRef(c, ref, check) {
  const repo = access(c, "contents", "write");
  const { sha } = c.var.body;
  if (!ref.startsWith("refs/heads/")) throw new Refusal(422, "Reference name is not valid");

  return changeBranches(repo, BOT, async () => {
    await requireObject(repo, "commit", sha);
    await check(repo, repo.tips.get(ref.slice("refs/heads/".length)));
    if (repo.pushRejection) throw new Refusal(422, repo.pushRejection);

    await git(repo, ["update-ref", ref, sha]);
    return { ref, object: { type: "commit", sha } };
  });
}

export function gitDataRoutes(api) {
  api.post("/git/blobs", createBlob);
  api.post("/git/trees", createTree);
  api.post("/git/commits", createCommit);

  api.get("/git/commits/:sha", async (c) => {
    const sha = c.req.param("sha");
    found(await isA(access(c, "contents", "read"), "commit", sha));
    return c.json({ sha });
  });

  api.post("/git/refs", async (c) => {
    const created = await setRef(c, c.var.body.ref, (_repo, head) => {
      if (head) throw new Refusal(422, "Reference already exists");
    });
    return c.json(created, 201);
  });

  api.patch("/git/refs/:ref{.+}", async (c) => {
    const { sha, force } = c.var.body;
    const moved = await setRef(c, `refs/${c.req.param("ref")}`, async (repo, head) => {
      if (!head) throw new Refusal(422, "Reference does not exist");
      if (!force && !(await isAncestor(repo, head, sha))) {
        throw new Refusal(422, "Update is not a fast forward");
      }
    });
    return c.json(moved);
  });
}
