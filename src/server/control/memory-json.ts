import { UserError } from "../../domain/errors.js";
import type { Db } from "../../store/database/db.js";
import { listWithCounts } from "../../store/queries/lessons.js";
import { listMemories } from "../../store/queries/lessons-repositories.js";

/** `forge memory list --json`: a repository's lessons, or else the repositories. */
export async function memoryJson(db: Db, name: string | undefined, all: boolean): Promise<string> {
  const owners = await listMemories(db);
  if (!name) return JSON.stringify(owners, ["name", "repositoryId", "uninstalledAt"], 2);

  const owner = owners.find((it) => it.name.toLowerCase() === name.toLowerCase());
  if (!owner) throw new UserError(`Forge knows no repository ${name}. See "forge memory list".`);

  const lessons = (await listWithCounts(db, owner.repositoryId))
    .filter(({ state }) => all || state !== "ended")
    .map(({ listed: _listed, cause: _cause, pathsSeen: _pathsSeen, ...lesson }) => lesson);
  return JSON.stringify(lessons, null, 2);
}
