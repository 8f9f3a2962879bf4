import type { Capabilities } from "../../agent/tools/runtime/capabilities.js";
import { describeFinding } from "../../domain/evidence.js";
import type { Concern } from "../../domain/plan.js";
import { isTestPath } from "../../ecosystems/test-path.js";
import type { WorkingSession } from "../session/session.js";
import { takeSnapshot, workTree } from "../session/snapshots.js";
import { WEAKENING, weakeningsIn } from "../session/weakenings.js";
import { reviewCommit } from "./commits.js";
import { lessonsForReview } from "./memory.js";
import { testsLinkedTo } from "./repo-map.js";

const MOST_TEST_FILES = 20;

export function reviewer(session: WorkingSession): Capabilities["reviewer"] {
  const { recorder, workspace } = session;

  return {
    async review() {
      const snapshot = await takeSnapshot(session);
      if (!snapshot.ok) return snapshot;

      const tree = await workTree(session, snapshot.tree);
      const changes = await workspace.history.changes(recorder.state.start.tree, tree);
      const paths = changes.map(({ path }) => path);
      const present = changes.filter(({ status }) => status !== "deleted").map(({ path }) => path);

      const found = await weakeningsIn(session, tree);
      const commit = await reviewCommit(session, snapshot.tree, "chore: review");
      const { blockers = [], risks = [] } = commit.ok ? commit.plan : {};

      return {
        ok: true,
        paths,
        blockers: messagesOf(blockers),
        risks: messagesOf(risks),
        weakenings: found.filter(({ expected }) => !expected).map(describeFinding),
        expected: found.filter(({ expected }) => expected).map(describeFinding),
        lessons: await lessonsForReview(session, paths),
        commands: await testCommands(session, present),
      };
    },
  };
}

/** The message here is a stand-in, and weakenings have their own list. */
function messagesOf(findings: readonly Concern[]): string[] {
  return findings
    .filter(({ kind }) => kind !== "message" && kind !== WEAKENING)
    .map(({ message }) => message);
}

async function testCommands(session: WorkingSession, paths: readonly string[]): Promise<string[]> {
  const tests = new Set([...paths.filter(isTestPath), ...(await testsLinkedTo(session, paths))]);
  const focused = session.project.focusedCommands([...tests].slice(0, MOST_TEST_FILES));

  return focused.length > 0 ? focused : session.project.checks;
}
