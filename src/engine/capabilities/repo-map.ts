import type { Answer, Capabilities, Refusal } from "../../agent/tools/runtime/capabilities.js";
import { messageOf } from "../../domain/errors.js";
import { normalisePath } from "../../domain/paths.js";
import type { Task } from "../../domain/task.js";
import { linksOf } from "../../repomap/links.js";
import type { RepoMap } from "../../repomap/map.js";
import { parseQuery, type Query } from "../../repomap/query.js";
import { rankFiles } from "../../repomap/rank.js";
import { renderOutline, renderRanking } from "../../repomap/render.js";
import { placesOf } from "../../repomap/symbols.js";
import { lines } from "../../text/words.js";
import type { RunContext } from "../session/session.js";

const OPENING_TOKENS = 500;
const TOOL_TOKENS = 3000;
export const LIKELY_FILES = 10;
/** After this long a map is used as far as it has got. The next one goes on from there. */
const PATIENCE_MS = 20_000;

type MapSession = Pick<RunContext, "mapper" | "workspace" | "recorder" | "model" | "signal">;

/** The ranked map for a conversation's first message, or nothing if none can be made. */
export async function openingMap(session: MapSession): Promise<string> {
  const mapped = await currentMap(session);
  if (!mapped.ok || mapped.map.files.length === 0) return "";

  const tokens = Math.min(OPENING_TOKENS, session.model.contextTokens / 32);
  const query = queryOf(session.recorder.state.task);
  return renderRanking(mapped.map, query, tokens, { most: LIKELY_FILES });
}

/** The opening map needs no checkout, so as much of it is made as `work` leaves time for. */
export async function whileMapping<T>(session: MapSession, work: () => Promise<T>): Promise<T> {
  if (session.recorder.state.conversation) return work();

  const done = new AbortController();
  const working = work().finally(() => done.abort());

  // The mapper remembers it. If this fails, so will the call whose result is used.
  await Promise.allSettled([working, openingMap({ ...session, signal: done.signal })]);
  return working;
}

/** The files that the task will most likely change. None if no map can be made. */
export async function likelyFiles(session: MapSession): Promise<string[]> {
  const mapped = await currentMap(session);
  const ranked = mapped.ok ? rankFiles(mapped.map, queryOf(session.recorder.state.task)) : [];

  return ranked.slice(0, LIKELY_FILES).map(({ path }) => path);
}

/** The test files to run for `paths`, each path's nearest first. None if no map can be made. */
export async function testsLinkedTo(
  session: MapSession,
  paths: readonly string[],
): Promise<string[]> {
  const mapped = await currentMap(session);
  if (!mapped.ok) return [];

  const { testsOf } = linksOf(mapped.map);
  const byNearness = paths.flatMap((path) => [...testsOf(path).entries()]);
  return [...new Set(byNearness.sort(([a], [b]) => a - b).map(([, test]) => test))];
}

export function mapViewer(session: MapSession): Capabilities["repoMap"] {
  return {
    async view(text, path) {
      const normal = normalisePath(path);
      if (normal === undefined) {
        return { ok: false, kind: "outside", message: `${path} is outside the repository.` };
      }

      const mapped = await currentMap(session);
      if (!mapped.ok) return mapped;

      const { map } = mapped;
      const file = map.files.find((each) => each.path === normal);
      if (file) return { ok: true, text: renderOutline(map, file) };

      const folder = normal === "." ? "" : `${normal}/`;
      if (!map.files.some((each) => each.path.startsWith(folder))) {
        const message = `${path} has no files, or only ignored ones. list_files shows what there is.`;
        return { ok: false, kind: "not_found", message };
      }

      const query = text ? parseQuery(text) : queryOf(session.recorder.state.task);
      const tokens = Math.min(TOOL_TOKENS, session.model.contextTokens / 16);
      return { ok: true, text: renderRanking(map, query, tokens, { folder }) };
    },
  };
}

export function symbolFinder(session: MapSession): Capabilities["symbols"] {
  return {
    async find(name, path) {
      const mapped = await currentMap(session);
      if (!mapped.ok) return mapped;

      const root = normalisePath(path);
      const places = mapped.map.files
        .filter((file) => root === "." || `${file.path}/`.startsWith(`${root}/`))
        .flatMap((file) => placesOf(name, file));
      return { ok: true, places };
    },
  };
}

/** Of the latest snapshot. The map is only a help, so its failure is never the run's. */
async function currentMap(session: MapSession): Promise<Answer<{ map: RepoMap }>> {
  const { mapper, workspace, recorder, signal } = session;
  if (!mapper) return noMap("this run has none");

  const at = { tree: recorder.state.tree, commit: recorder.state.start.commit };
  const deadline = performance.now() + PATIENCE_MS;
  const enough = (): boolean => signal.aborted || performance.now() > deadline;

  return mapper.map(workspace.history, at, enough).then(
    (map) => ({ ok: true, map }),
    (error) => noMap(messageOf(error)),
  );
}

function noMap(reason: string): Refusal {
  const message = `There is no map (${reason}). Use list_files and search_code.`;
  return { ok: false, kind: "no_map", message };
}

export function queryOf({ goal, feedback, criteria, context }: Task): Query {
  const requests = feedback.flatMap(({ path, summary }) => [path, summary]);
  const details = [...criteria, ...context].map(({ text }) => text);

  return parseQuery(lines(goal, ...requests), lines(...details));
}
