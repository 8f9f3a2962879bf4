import { createToolRuntime, type ToolRuntime } from "../tools/runtime/runtime.js";
import { permit } from "./approval.js";
import { permitInAttempt, resumeAttempts } from "./attempts.js";
import { capabilitiesFor } from "./capabilities/scope.js";
import type { Extensions } from "./extensions.js";
import type { WorkingSession } from "./session.js";
import { subagents } from "./subagents.js";

/** The main agent's tools. Only it can open attempts and start children. */
export async function openToolbox(
  main: WorkingSession,
  extensions: Extensions,
): Promise<ToolRuntime> {
  const attempts = await resumeAttempts(main);

  return createToolRuntime({
    registry: extensions.registry,
    capabilities({ recorder, turn }) {
      const session = attempts.sessionFor(recorder);

      return {
        ...capabilitiesFor(session),
        skills: extensions.skills,
        attempts: attempts.capabilityFor(recorder),
        subagents: subagents(session, extensions, turn),
      };
    },
    permit: (tool) => permitInAttempt(main.recorder.state, tool) ?? permit(main, tool),
    redact: main.redact,
    recorder: main.recorder,
  });
}
