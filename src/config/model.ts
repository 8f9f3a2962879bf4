import { z } from "zod";
import { type Environment, parseEnvironment } from "./environment.js";

/** Dollars per million tokens. */
export interface Prices {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export interface ModelSettings {
  name: string;
  baseUrl: string;
  /** Absent for a server that needs none. */
  apiKey?: string;
  /** Known from the host. A model's name never decides: the next generation would break that. */
  provider: "openai" | "azure" | "openrouter" | "other";
  api: "chat" | "responses";
  /** For one request, from sending it to the last byte of its reply. */
  timeoutMs: number;
  contextTokens?: number;
  reasoningEffort?: string;
  maxOutputTokens?: number;
  /** What Chat Completions calls the output limit on this server. */
  maxTokensField: "max_tokens" | "max_completion_tokens";
  prices?: Prices;
}

const PROVIDER_DOMAINS: [string, ModelSettings["provider"]][] = [
  ["api.openai.com", "openai"],
  ["openai.azure.com", "azure"],
  ["openai.azure.us", "azure"],
  ["cognitiveservices.azure.com", "azure"],
  ["services.ai.azure.com", "azure"],
  ["openrouter.ai", "openrouter"],
];

const URL_FIX = "give the endpoint's base URL, such as http://localhost:11434/v1.";
const TOKENS_FIX = "give a whole number of tokens, such as 32000.";
const SECONDS_FIX = "give a number of seconds above 0 and up to 86400, such as 600.";
const PRICE_FIX = "give dollars per million tokens, such as 1.25.";

const baseUrl = z
  .url({ protocol: /^https?$/, error: URL_FIX, abort: true })
  .transform((text) => new URL(text))
  .refine((url) => !url.username && !url.password, "put the credentials in OPENAI_API_KEY instead.")
  .refine((url) => !url.search && !url.hash, "leave out everything from the ? or # on.")
  .refine(
    (url) => !/\/(chat\/completions|responses)\/?$/.test(url.pathname),
    "leave out the final /chat/completions or /responses.",
  );
// A dot is refused, since `64.000` could be sixty-four thousand.
const tokens = z
  .string()
  .regex(/^\d+(e\d+)?$/i, TOKENS_FIX)
  .transform(Number)
  .pipe(z.int(TOKENS_FIX).positive(TOKENS_FIX))
  .optional();
const price = z.coerce.number(PRICE_FIX).nonnegative(PRICE_FIX).optional();

const variablesSchema = z.object({
  FORGE_MODEL: z.string("give the model's name as your provider spells it."),
  OPENAI_BASE_URL: baseUrl.prefault("https://api.openai.com/v1"),
  OPENAI_API_KEY: z
    .string()
    .overwrite(withoutWrapping)
    .regex(/^[!-~]+$/, "copy the key again, on one line and without spaces.")
    .optional(),
  FORGE_MODEL_API: z.enum(["responses", "chat"], "use responses or chat.").optional(),
  FORGE_MODEL_TIMEOUT_SECONDS: z.coerce
    .number(SECONDS_FIX)
    .positive(SECONDS_FIX)
    .max(86_400, SECONDS_FIX)
    .default(600),
  FORGE_MODEL_CONTEXT_TOKENS: tokens,
  FORGE_MODEL_REASONING_EFFORT: z
    .string()
    .regex(/^[a-z]+$/, "give an effort that the model knows, such as low, medium or high.")
    .optional(),
  FORGE_MODEL_MAX_OUTPUT_TOKENS: tokens,
  FORGE_MODEL_MAX_TOKENS_FIELD: z
    .enum(["max_tokens", "max_completion_tokens"], "use max_tokens or max_completion_tokens.")
    .optional(),
  FORGE_MODEL_PRICE_INPUT: price,
  FORGE_MODEL_PRICE_OUTPUT: price,
  FORGE_MODEL_PRICE_CACHE_READ: price,
  FORGE_MODEL_PRICE_CACHE_WRITE: price,
});
export const MODEL_VARIABLES = Object.keys(variablesSchema.shape);
type Variables = z.output<typeof variablesSchema>;

const settingsSchema = variablesSchema.transform((variables, context) => {
  for (const [name, message] of missingCompanions(variables)) {
    context.addIssue({ code: "custom", path: [name], message });
  }
  return settingsOf(variables);
});

/** Throws a `UserError` that names the first missing or wrong variable. */
export function parseModelSettings(env: Environment): ModelSettings {
  return parseEnvironment(settingsSchema, env);
}

/** A pasted key may bring a `\n`, and `docker run --env-file` keeps a value's quotes. */
function withoutWrapping(key: string): string {
  return key.replace(/^(["'])(.+)\1$/, "$2").replace(/(\\[rn])+$/, "");
}

/** Variables that are required only because of another one's value. */
function* missingCompanions(variables: Variables): Generator<[keyof Variables, string]> {
  if (providerOf(variables.OPENAI_BASE_URL) === "openai" && !variables.OPENAI_API_KEY) {
    yield ["OPENAI_API_KEY", "give your OpenAI key, or point OPENAI_BASE_URL at another server."];
  }

  if (!Object.keys(variables).some((name) => name.startsWith("FORGE_MODEL_PRICE_"))) return;

  for (const name of ["FORGE_MODEL_PRICE_INPUT", "FORGE_MODEL_PRICE_OUTPUT"] as const) {
    if (variables[name] === undefined) yield [name, `the other prices need it; ${PRICE_FIX}`];
  }
}

function settingsOf(variables: Variables): ModelSettings {
  const provider = providerOf(variables.OPENAI_BASE_URL);
  const servesOpenAiModels = provider === "openai" || provider === "azure";

  return {
    name: variables.FORGE_MODEL,
    baseUrl: variables.OPENAI_BASE_URL.origin + variables.OPENAI_BASE_URL.pathname,
    apiKey: variables.OPENAI_API_KEY,
    provider,
    // OpenAI's newer models refuse tools on Chat Completions.
    api: variables.FORGE_MODEL_API ?? (servesOpenAiModels ? "responses" : "chat"),
    timeoutMs: Math.ceil(variables.FORGE_MODEL_TIMEOUT_SECONDS * 1000),
    contextTokens: variables.FORGE_MODEL_CONTEXT_TOKENS,
    reasoningEffort: variables.FORGE_MODEL_REASONING_EFFORT,
    maxOutputTokens: variables.FORGE_MODEL_MAX_OUTPUT_TOKENS,
    // OpenAI's reasoning models refuse the old name, and Ollama ignores the new one.
    maxTokensField:
      variables.FORGE_MODEL_MAX_TOKENS_FIELD ??
      (servesOpenAiModels ? "max_completion_tokens" : "max_tokens"),
    prices: pricesOf(variables),
  };
}

function providerOf({ hostname }: URL): ModelSettings["provider"] {
  const known = PROVIDER_DOMAINS.find(([domain]) => `.${hostname}`.endsWith(`.${domain}`));
  return known?.[1] ?? "other";
}

function pricesOf(variables: Variables): Prices | undefined {
  const { FORGE_MODEL_PRICE_INPUT: input, FORGE_MODEL_PRICE_OUTPUT: output } = variables;
  if (input === undefined || output === undefined) return undefined;

  return {
    input,
    output,
    cacheRead: variables.FORGE_MODEL_PRICE_CACHE_READ ?? input,
    cacheWrite: variables.FORGE_MODEL_PRICE_CACHE_WRITE ?? input,
  };
}
