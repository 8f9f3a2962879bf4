import type { Answer, Capabilities } from "../../agent/tools/runtime/capabilities.js";
import { normalisePath } from "../../domain/paths.js";
import { lines } from "../../text/words.js";
import { updateDependencies } from "../session/dependencies.js";
import type { WorkingSession } from "../session/session.js";
import { takeSnapshot } from "../session/snapshots.js";

const SEARCH_TIMEOUT_MS = 30_000;

export function fileReader(session: WorkingSession): Capabilities["files"] {
  const { checkout, workspace, recorder } = session;

  return {
    async list(path) {
      const normal = normalisePath(path);
      if (normal === undefined) {
        return { ok: false, kind: "outside", message: `${path} is outside the repository.` };
      }

      const root = normal === "." ? "" : normal;
      const paths = (await workspace.history.listFiles(recorder.state.tree))
        .map((entry) => entry.path)
        .filter((file) => !root || file === root || file.startsWith(`${root}/`));
      if (paths.length > 0) return { ok: true, root, paths };

      const message = `${path} has no files, or only ignored ones. run_command can list those.`;
      return { ok: false, kind: "not_found", message };
    },

    read: (path) => checkout.files.read(path),

    async search(query, path, signal) {
      const found = await checkout.search(query, path, { timeoutMs: SEARCH_TIMEOUT_MS, signal });
      return found.ok ? found : { ...found, kind: "search_failed" };
    },
  };
}

export function fileEditor(session: WorkingSession): Capabilities["editor"] {
  const { checkout, policy, workspace, recorder } = session;

  return {
    async write(path, bytes) {
      const target = await checkout.files.resolve(path);
      if (!target.ok) return target;

      const refusal = policy.refusal(target.path);
      if (refusal) return { ok: false, kind: "protected_path", message: refusal };

      const written = await checkout.files.write(path, bytes);
      if (!written.ok) return written;

      const before = recorder.state.tree;
      const snapshot = await takeSnapshot(session, [written.path]);
      const unseen =
        snapshot.ok &&
        snapshot.tree === recorder.state.tree &&
        !(await workspace.history.readFile(snapshot.tree, written.path));
      if (unseen) recorder.stage({ type: "files_left_out", paths: [written.path] });

      const warning = lines(
        warningOf(snapshot),
        snapshot.ok && (await updateDependencies(session, before, snapshot.tree)),
        unseen &&
          `${written.path} will not be committed: git ignores it, or set-up made its folder. ` +
            "If it belongs in the repository, name this file in the plan.",
      );

      return { ok: true, created: written.created, warning };
    },
  };
}

export function shell(session: WorkingSession): Capabilities["shell"] {
  return {
    async run(command, timeoutMs, signal) {
      const result = await session.checkout.run(command, { timeoutMs, signal });
      const before = session.recorder.state.tree;
      const snapshot = await takeSnapshot(session);
      const warning = snapshot.ok
        ? await updateDependencies(session, before, snapshot.tree)
        : warningOf(snapshot);

      return { ...result, warning };
    },
  };
}

function warningOf(snapshot: Answer<object>): string | undefined {
  return snapshot.ok ? undefined : `Your changes cannot be saved or committed: ${snapshot.message}`;
}
