import { messageOf } from "../domain/errors.js";
import type { CommandResult } from "../sandbox/sandbox.js";
import { listSome } from "../text/words.js";
import { importPack, MAX_PACK_BYTES } from "./history.js";
import { joinFields, objectId, type Repository, splitFields } from "./host-git.js";
import { readOnly, runScript, type Site } from "./site.js";
import { MAX_FILE_MB, MAX_STEP_MB, MB, REFUSED, SNAPSHOT } from "./snapshot-script.js";
import { type Tracking, trackingInputs } from "./tracking.js";
import { overlaps, within } from "./tree-files.js";
import type { Snapshot } from "./workspace.js";

const MAX_NAMED_PATHS = 10;
const MAX_LISTING_BYTES = 16 * MB;

const FAULTS: Readonly<Record<string, string>> = {
  pipe: "Git cannot read past these named pipes. Delete them",
  special: "These are no longer regular files. Delete or revert them",
  nested: "These are git repositories of their own. Delete their .git, or ignore them",
  submodule: "These are submodules, whose files Forge cannot change. Revert what changed in them",
};

/** Git mentions these and carries on, which would pass for "no changes". */
const SKIPPED_PATH = /^Ignoring path |could not open directory|Permission denied|name too long/m;

/** Records `paths` ("." for everything) on top of `tracking.current`, and imports the result. */
export async function takeSnapshot(
  site: Site,
  history: Repository,
  tracking: Tracking,
  paths: readonly string[],
  forced: readonly string[],
): Promise<Snapshot> {
  const isWanted = within(paths);
  const submodules = tracking.submodules.filter((path) => overlaps(paths, path));

  const result = await runScript(site, {
    script: SNAPSHOT,
    mounts: [readOnly(site.work), site.snapshots],
    ...trackingInputs(tracking, paths, submodules, forced.filter(isWanted)),
    stdoutLimit: MAX_PACK_BYTES,
  });
  if (result.exitCode !== 0 || SKIPPED_PATH.test(result.output)) return refusal(explain(result));

  const tree = objectId(result.stdout.toString("latin1", 0, 40));
  if (tree === tracking.previous) return { ok: true, tree };

  const pack = result.stdout.subarray(41);
  try {
    await importPack(history, pack);
  } catch (error) {
    const finding = /error: object [0-9a-f]{40}: (.*)/.exec(messageOf(error))?.[1];
    if (finding === undefined) throw error;
    return refusal(`Git rejects them as unsafe. Undo the change behind this: ${finding}`);
  }
  return { ok: true, tree, pack };
}

/** What the last snapshot lacks below `paths`. A folder that it lacks whole ends in "/". */
export async function listUnrecorded(site: Site, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];

  const result = await runScript(site, {
    script: `cd "$GIT_WORK_TREE"; xargs -0 git ls-files -z --others --directory --no-empty-directory --`,
    mounts: [readOnly(site.work), readOnly(site.snapshots)],
    input: joinFields(paths),
    stdoutLimit: MAX_LISTING_BYTES,
  });
  return splitFields(result.stdout.toString());
}

function refusal(reason: string): Snapshot {
  return { ok: false, message: `The changes could not be recorded. ${reason}` };
}

function explain(result: CommandResult): string {
  if (result.ending !== "exited") {
    return "Reading the files took too long or gave too much. Delete or ignore what was generated.";
  }
  if (result.exitCode !== REFUSED) {
    const messages = [...new Set(result.output.trim().split("\n"))];
    return `Mend, delete or revert what git names here: ${listSome(messages, MAX_NAMED_PATHS)}`;
  }

  const [kind = "", ...entries] = splitFields(result.stdout.toString());
  if (kind === "size") return explainSizes(entries);
  return `${FAULTS[kind]}: ${listSome(entries.map(quoted), MAX_NAMED_PATHS)}.`;
}

function explainSizes(entries: readonly string[]): string {
  const files = entries
    .map((entry) => ({
      bytes: Number.parseInt(entry, 10),
      path: entry.slice(entry.indexOf(" ") + 1),
    }))
    .sort((a, b) => b.bytes - a.bytes);
  const oversized = files.filter((file) => file.bytes > MAX_FILE_MB * MB);

  const named = (oversized.length > 0 ? oversized : files).map(
    (file) => `${quoted(file.path)} (${Math.ceil(file.bytes / MB)} MB)`,
  );
  const rule =
    oversized.length > 0
      ? `A file may have at most ${MAX_FILE_MB} MB`
      : `One step may change at most ${MAX_STEP_MB} MB`;

  return `${rule}. Delete, revert or ignore these: ${listSome(named, MAX_NAMED_PATHS)}.`;
}

function quoted(path: string): string {
  return JSON.stringify(path.replace(/^\.\//, ""));
}
