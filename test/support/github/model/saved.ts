// A repository as two files, for a store that outlives the stand-in with which it was written.
// Commits, labels, issues and pull requests are kept. Checks and workflow runs are not.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { git } from "./git.js";
import { createRepository } from "./repositories.js";

const STATE = "repository.json";
const BUNDLE = "repository.bundle";

export async function saveRepository(repo, dir) {
  const { id, name, owner, defaultBranch, labels, issues, pulls } = repo;
  const state = {
    lastId: repo.hub.lastId,
    tips: Object.fromEntries(repo.tips),
    fields: { id, name, owner, defaultBranch, labels, issues, pulls },
  };

  await writeFile(join(dir, STATE), `${JSON.stringify(state, null, 2)}\n`);
  await git(repo, ["bundle", "create", join(dir, BUNDLE), "--all"]);
}

/** Sends no webhook. */
export async function loadRepository(hub, dir) {
  const { lastId, tips, fields } = JSON.parse(await readFile(join(dir, STATE), "utf8"));
  const repo = await createRepository(hub, fields);

  await git(repo, ["fetch", "--quiet", join(dir, BUNDLE), "+refs/*:refs/*"]);
  hub.lastId = Math.max(hub.lastId, lastId);
  return Object.assign(repo, fields, { tips: new Map(Object.entries(tips)) });
}
