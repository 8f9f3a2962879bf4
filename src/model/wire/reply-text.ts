// A server that lacks the right parser leaves a model's reasoning and calls in the reply's text.
import type { ToolSpec } from "../../domain/model.js";

const FENCE = /^```.*?^```/gms;
const CODE_SPAN = /`[^`\n]+`/g;

/** Code comes first, so that a reply can quote the tags. */
const CODE_OR_REASONING =
  /(^```.*?^```|`[^`\n]+`)|<(think|thinking|thought)>.*?<\/\2>|\[THINK\].*?\[\/THINK\]/gms;
const NEVER_CLOSED = /^\s*(?:<(?:think|thinking|thought)>|\[THINK\]).*/s;

/** Some chat templates open the block themselves, so that the reply holds only its end. */
const OPENED_BY_TEMPLATE = /^(?:(?!<think>).)*?(?<!`)<\/think>(?!`)/s;

const CALL_MARKUP =
  /<function=|<\/?tool_call>|<function_calls>|invoke name="|\[TOOL_CALLS\]|<[|｜](?:tool.calls?|python_tag)|to=functions\./;
const CALL_AS_JSON =
  /\{\s*(?:"type":\s*"function",\s*)?"name":\s*"([\w-]+)",\s*"(?:arguments|parameters)"/;

/** What the model says to people. */
export function withoutReasoning(text: string): string {
  const said = text
    .replace(OPENED_BY_TEMPLATE, "")
    .replace(CODE_OR_REASONING, (_, code: string | undefined) => code ?? "")
    .replace(NEVER_CLOSED, "");

  return said === text ? text : said.trim();
}

/** A call that is quoted as code is only talked about, unless the reply ends with it. */
export function holdsCallAsText(text: string, tools: readonly ToolSpec[]): boolean {
  if (tools.length === 0) return false;

  const reply = text.trimEnd();
  const unquoted = reply
    .replace(FENCE, (fence, at: number) => (at + fence.length === reply.length ? fence : ""))
    .replace(CODE_SPAN, "");

  const named = CALL_AS_JSON.exec(unquoted)?.[1];
  return CALL_MARKUP.test(unquoted) || tools.some(({ name }) => name === named);
}
