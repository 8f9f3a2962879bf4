import type { SubagentRole } from "../tools/runtime/capabilities.js";
import { explore } from "./explore.js";
import { fixer } from "./fixer.js";
import { implement } from "./implement.js";
import { review } from "./review.js";
import type { Role } from "./role.js";

/** The model can start only a `SubagentRole`. A phase of the engine starts any other. */
export type RoleName = "fixer" | SubagentRole;

export const ROLES: Record<RoleName, Role> = { fixer, explore, review, implement };
