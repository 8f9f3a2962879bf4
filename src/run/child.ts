import { runAgent } from "../agent/loop.js";
import { subagentBriefing, subagentPrompt } from "../agent/subagent-prompt.js";
import type { Ending } from "../core/outcome.js";
import { paragraphs } from "../core/words.js";
import { outline } from "../tools/list-files.js";
import type { Capabilities, SubagentRole } from "../tools/runtime/capabilities.js";
import { createToolRuntime } from "../tools/runtime/runtime.js";
import type { Tool } from "../tools/runtime/tool.js";
import { permit } from "./approval.js";
import { openingMap } from "./capabilities/repo-map.js";
import { capabilitiesFor } from "./capabilities/scope.js";
import type { Extensions } from "./extensions.js";
import type { WorkingSession } from "./session.js";
import { workTree } from "./snapshots.js";

const LAYOUT_ENTRIES = 40;

/** What a child may use besides the tools that only read. */
const GRANTS: Record<SubagentRole, readonly (keyof Capabilities)[]> = {
  explore: ["journal"],
  review: ["journal"],
  implement: ["journal", "files", "editor", "shell", "changes"],
};

export interface Child {
  role: SubagentRole;
  /** With the child's own recorder, checkout and signal. */
  session: WorkingSession;
}

/** The same loop as the parent's, on the parent's budget. Its first plain reply ends it. */
export function runChild(
  parent: WorkingSession,
  child: Child,
  extensions: Extensions,
): Promise<Ending> {
  const { recorder, model, signal, redact } = child.session;

  const tools = createToolRuntime({
    registry: extensions.registry.filter((tool) => isGranted(tool, child.role)),
    capabilities: (call) => ({
      ...capabilitiesFor({ ...child.session, recorder: call.recorder }),
      skills: extensions.skills,
      // It judges a change against the plan and the criteria, which a child does not have.
      reviewer: undefined,
    }),
    permit: (tool) => permit(parent, tool),
    redact,
    recorder,
  });

  return runAgent({
    runId: `${recorder.state.agent}:${parent.runId}`,
    model,
    tools,
    recorder,
    inbox: { read: async () => [] },
    signal,
    budget: parent.config.budget,
    spent: parent.recorder.state.spent,
    instructions: extensions.instructions,
    brief: () => brief(parent, child, extensions),
    gate: async () => ({ kind: "unchanged" }),
  });
}

function isGranted({ effect, needs }: Tool, role: SubagentRole): boolean {
  if (effect === "deliver") return false;
  return effect === "read" || needs.every((need) => GRANTS[role].includes(need));
}

async function brief(
  parent: WorkingSession,
  { role, session }: Child,
  extensions: Extensions,
): Promise<{ system: string; text: string }> {
  const { project, startFiles, workspace, rules, model, redact } = session;
  const { state } = session.recorder;
  const paths = startFiles.map(({ path }) => path);

  const text = subagentBriefing(state, parent.recorder.state, {
    checks: role === "implement" ? [...project.build, ...project.checks] : [],
    layout: paragraphs(outline(paths, "", LAYOUT_ENTRIES), await openingMap(session)),
    diff:
      role === "explore"
        ? ""
        : await workspace.history.diff(state.start.tree, await workTree(session, state.tree)),
    contextTokens: model.contextTokens,
  });

  const system = paragraphs(redact(subagentPrompt(role, rules)), extensions.prompt);
  return { system, text: redact(text) };
}
