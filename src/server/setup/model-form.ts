// The second form: the model.
import { z } from "zod";
import type { Environment } from "../../config/environment.js";
import { ANTHROPIC_URL, OPENAI_URL, usesMessagesApi } from "../../config/model.js";
import type { Settings } from "./env-file.js";

const ANTHROPIC_KEY_START = "sk-ant-";

const field = z.string().trim().catch("");

export const modelFormSchema = z.object({
  /** "openai" or "messages". Without it, the endpoint decides. */
  api: field,
  endpoint: field,
  model: field,
  key: field,
  /** Set by the button that saves a model whose trial has failed. */
  untried: field,
});
export type ModelForm = z.infer<typeof modelFormSchema>;

/** A key that is already set is never put into a page. */
export function modelFormFrom(env: Environment): ModelForm {
  const endpoint = [OPENAI_URL, ANTHROPIC_URL].includes(endpointIn(env)) ? "" : endpointIn(env);
  const api = usesMessagesApi(env) ? "messages" : "openai";

  return { api, endpoint, model: env.FORGE_MODEL ?? "", key: "", untried: "" };
}

/** With no key typed, the one that is set is kept, but it is never sent to another endpoint. */
export function modelSettings(form: ModelForm, env: Environment): Settings {
  const { model, key } = form;
  const { chosen, isMessages } = serverOf(form, env);
  const keepsKey = !key && chosen === endpointIn(env) && isMessages === usesMessagesApi(env);

  if (isMessages) {
    return {
      FORGE_MODEL: model,
      FORGE_MODEL_API: "messages",
      ANTHROPIC_BASE_URL: chosen === ANTHROPIC_URL ? "" : chosen,
      ...(!keepsKey && { ANTHROPIC_API_KEY: key }),
    };
  }

  const settings = {
    FORGE_MODEL: model,
    OPENAI_BASE_URL: chosen === OPENAI_URL ? "" : chosen,
    ...(!keepsKey && { OPENAI_API_KEY: key }),
  };
  if (!usesMessagesApi(env) && !usesMessagesApi({ ...env, ...settings })) return settings;

  return { ...settings, FORGE_MODEL_API: chosen === OPENAI_URL ? "responses" : "chat" };
}

export function hasModelKey(env: Environment): boolean {
  return Boolean((usesMessagesApi(env) ? env.ANTHROPIC_API_KEY : env.OPENAI_API_KEY)?.trim());
}

function serverOf(
  { api, endpoint, key }: ModelForm,
  env: Environment,
): { chosen: string; isMessages: boolean } {
  const typed = endpoint || OPENAI_URL;
  // Neither an Anthropic key nor its API is ever meant for OpenAI's host.
  const meansAnthropic = api === "messages" || key.startsWith(ANTHROPIC_KEY_START);
  const chosen = typed === OPENAI_URL && meansAnthropic ? ANTHROPIC_URL : typed;

  const asBefore = !api && chosen === endpointIn(env) && usesMessagesApi(env);
  return { chosen, isMessages: api === "messages" || asBefore || chosen.startsWith(ANTHROPIC_URL) };
}

function endpointIn(env: Environment): string {
  return usesMessagesApi(env)
    ? env.ANTHROPIC_BASE_URL?.trim() || ANTHROPIC_URL
    : env.OPENAI_BASE_URL?.trim() || OPENAI_URL;
}
