import type { Capabilities } from "../../agent/tools/runtime/capabilities.js";
import { TASK_RULES } from "../policy/task-rules.js";
import type { WorkingSession } from "../session/session.js";
import { changeView, committer } from "./changes.js";
import { fileEditor, fileReader, shell } from "./files.js";
import { memoryDesk } from "./memory.js";
import { feedbackDesk, people, planner } from "./people.js";
import { mapViewer, symbolFinder } from "./repo-map.js";
import { reviewer } from "./review.js";

/**
 * What this task may do. A tool that needs anything else is never shown to the model.
 * Made anew for each call, with that call's recorder and checkout, so it holds no state.
 */
export function capabilitiesFor(session: WorkingSession): Partial<Capabilities> {
  const { recorder } = session;
  const { answersFeedback } = TASK_RULES[recorder.state.task.kind];

  return {
    files: fileReader(session),
    repoMap: session.mapper && mapViewer(session),
    symbols: symbolFinder(session),
    editor: fileEditor(session),
    shell: shell(session),
    changes: changeView(session),
    reviewer: reviewer(session),
    planner: planner(session),
    committer: committer(session),
    journal: { note: (kind, summary) => recorder.stage({ type: "noted", kind, summary }) },
    feedback: answersFeedback ? feedbackDesk(session) : undefined,
    people: people(session),
    issues: session.issues,
    memory: memoryDesk(session),
  };
}
