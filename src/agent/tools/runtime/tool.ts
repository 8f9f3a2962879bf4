import type { z } from "zod";
import { failure, type ToolResult } from "../../../domain/tool-result.js";
import type { Capabilities, Refusal } from "./capabilities.js";

/** Neighbouring `read` calls run side by side, and so do neighbouring `delegate` calls. */
export type Effect = "read" | "write" | "execute" | "deliver" | "delegate";

export interface Tool<Input = unknown, Needs extends keyof Capabilities = keyof Capabilities> {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  /** The JSON Schema of a tool that validates its own arguments, shown in place of `input`. */
  parameters?: Record<string, unknown>;
  needs: readonly Needs[];
  effect: Effect;
  timeoutMs: number;
  /** Whether a call says that the work is done, which it cannot be after a command that failed. */
  claimsDone?(input: Input): boolean;
  /** Shortens a result by what matters least. The whole of it can still be read. */
  condense?(text: string): string;
  run(input: Input, use: Pick<Capabilities, Needs>, signal: AbortSignal): Promise<ToolResult>;
}

/** Ties `run` to the tool's input and needs: using any other capability does not compile. */
export function defineTool<Input, const Needs extends keyof Capabilities>(
  tool: Tool<Input, Needs>,
): Tool {
  return tool;
}

export function refused({ kind, message }: Refusal): ToolResult {
  return failure(kind, message);
}

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;

/** The most characters of one result that the model is shown. */
export const RESULT_LIMIT = 10_000;

/** Leaves room to say where the whole result is. */
export const SHORTENED_LIMIT = RESULT_LIMIT - 200;
