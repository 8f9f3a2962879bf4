// The second form: the model.
import { z } from "zod";
import type { Environment } from "../../config/environment.js";
import type { Settings } from "./env-file.js";

const OPENAI = "https://api.openai.com/v1";

const field = z.string().trim().catch("");

export const modelFormSchema = z.object({
  endpoint: field,
  model: field,
  key: field,
  /** Set by the button that saves a model whose trial has failed. */
  untried: field,
});
export type ModelForm = z.infer<typeof modelFormSchema>;

/** A key that is already set is never put into a page. */
export function modelFormFrom(env: Environment): ModelForm {
  return { endpoint: endpointIn(env), model: env.FORGE_MODEL ?? "", key: "", untried: "" };
}

/** With no key typed, the one that is set is kept, but it is never sent to another endpoint. */
export function modelSettings({ endpoint, model, key }: ModelForm, env: Environment): Settings {
  const chosen = endpoint || OPENAI;
  const keepsKey = !key && chosen === endpointIn(env);

  return {
    FORGE_MODEL: model,
    OPENAI_BASE_URL: chosen === OPENAI ? "" : chosen,
    ...(!keepsKey && { OPENAI_API_KEY: key }),
  };
}

function endpointIn(env: Environment): string {
  return env.OPENAI_BASE_URL?.trim() || OPENAI;
}
