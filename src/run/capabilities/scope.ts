import type { Capabilities } from "../../tools/runtime/capabilities.js";
import type { WorkingSession } from "../session.js";
import { changeView, committer } from "./changes.js";
import { fileEditor, fileReader, shell } from "./files.js";
import { memoryDesk } from "./memory.js";
import { feedbackDesk, people, planner } from "./people.js";
import { mapViewer } from "./repo-map.js";
import { reviewer } from "./review.js";

/**
 * What this task may do. A tool that needs anything else is never shown to the model.
 * Made anew for each call, with that call's recorder and checkout, so it holds no state.
 */
export function capabilitiesFor(session: WorkingSession): Partial<Capabilities> {
  const { recorder } = session;

  return {
    files: fileReader(session),
    repoMap: session.mapper && mapViewer(session),
    outputs: { read: (name) => recorder.readAttachment(name) },
    editor: fileEditor(session),
    shell: shell(session),
    changes: changeView(session),
    reviewer: reviewer(session),
    planner: planner(session),
    committer: committer(session),
    journal: { note: (kind, summary) => recorder.stage({ type: "noted", kind, summary }) },
    feedback: recorder.state.task.kind === "revise" ? feedbackDesk(session) : undefined,
    people: people(session),
    memory: memoryDesk(session),
  };
}
