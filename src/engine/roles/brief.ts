import type { Role, Sight, View } from "../../agent/roles/role.js";
import { outline } from "../../agent/tools/list-files.js";
import { mcpNotes } from "../../domain/mcp.js";
import { currentCriteria } from "../../domain/run-state.js";
import { paragraphs } from "../../text/words.js";
import { openingLessons } from "../capabilities/memory.js";
import { openingMap } from "../capabilities/repo-map.js";
import { standingNotes } from "../session/notes.js";
import type { Session } from "../session/session.js";
import { workTree } from "../session/snapshots.js";
import type { Team } from "./team.js";

const LAYOUT_ENTRIES = 40;

/** The texts that a role's conversation begins with. */
export async function brief(
  { run, extensions }: Team,
  role: Role,
  own: Session,
): Promise<{ system: string; text: string }> {
  const { recorder, rules, redact } = own;
  const view = await viewOf(run, role, own);

  return {
    system: paragraphs(redact(role.prompt(rules)), extensions.prompt),
    text: redact(role.briefing(recorder.state, view)),
  };
}

async function viewOf(run: Session, role: Role, own: Session): Promise<View> {
  const { project, startFiles, workspace, model } = own;
  const { state } = own.recorder;
  const whole = run.recorder.state;
  const paths = startFiles.map(({ path }) => path);
  const sees = (sight: Sight): boolean => role.sees.includes(sight);

  return {
    run: {
      goal: whole.task.goal,
      criteria: sees("plan") ? currentCriteria(whole) : whole.task.criteria,
    },
    checks: sees("checks") ? [...project.build, ...project.checks] : [],
    layout: paragraphs(outline(paths, "", LAYOUT_ENTRIES), await openingMap(own)),
    remarks: sees("remarks")
      ? [...standingNotes(own), ...mcpNotes(whole.mcp), await openingLessons(own)]
      : [],
    diff: sees("diff")
      ? await workspace.history.diff(state.start.tree, await workTree(own, state.tree))
      : "",
    contextTokens: model.contextTokens,
  };
}
