import type { Agent } from "../../agent/loop.js";
import { BUILT_IN_TOOLS } from "../../agent/tools/registry.js";
import type { Capabilities } from "../../agent/tools/runtime/capabilities.js";
import type { Tool } from "../../agent/tools/runtime/tool.js";
import type { Session } from "../session/session.js";
import { openMcpTools } from "./mcp-tools.js";
import { nestedInstructions } from "./nested-instructions.js";
import { ruleFilesAt } from "./rule-files.js";
import { describeSkills, findSkills, skillShelf } from "./skills.js";

/** What the repository and the operator add to the agent and its children. */
export interface Extensions {
  /** The built-in tools, then those of MCP servers. */
  registry: readonly Tool[];
  skills?: Capabilities["skills"];
  /** For the end of the system prompt. */
  prompt: string;
  instructions: Agent["instructions"];
  close(): Promise<void>;
}

export async function openExtensions(session: Session): Promise<Extensions> {
  const { workspace, recorder, redact } = session;
  const rules = await ruleFilesAt(workspace.history, recorder.state.start.rulesCommit);
  const skills = await findSkills(rules);
  const instructions = await nestedInstructions(rules, session);
  const mcp = await openMcpTools(session);

  return {
    registry: [...BUILT_IN_TOOLS, ...mcp.tools],
    skills: skills.length > 0 ? skillShelf(skills, rules) : undefined,
    prompt: redact(describeSkills(skills)),
    instructions,
    close: mcp.close,
  };
}
