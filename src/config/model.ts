import { z } from "zod";
import { MODEL_API_NAMES, type ModelApiName } from "../domain/model.js";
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
  provider: "openai" | "azure" | "openrouter" | "anthropic" | "other";
  api: ModelApiName;
  /** For one request, from sending it to the last byte of its reply. */
  timeoutMs: number;
  contextTokens?: number;
  reasoningEffort?: string;
  maxOutputTokens?: number;
  /** What Chat Completions calls the output limit on this server. */
  maxTokensField: "max_tokens" | "max_completion_tokens";
  /** Whether images are sent at all. */
  images: boolean;
  prices?: Prices;
  /** `HTTPS_PROXY` and its kin, in either case. */
  proxies: Environment;
}

const PROVIDER_DOMAINS: [string, ModelSettings["provider"]][] = [
  ["api.openai.com", "openai"],
  ["openai.azure.com", "azure"],
  ["openai.azure.us", "azure"],
  ["cognitiveservices.azure.com", "azure"],
  ["services.ai.azure.com", "azure"],
  ["openrouter.ai", "openrouter"],
  ["api.anthropic.com", "anthropic"],
];

export const OPENAI_URL = "https://api.openai.com/v1";
export const ANTHROPIC_URL = "https://api.anthropic.com";

const URL_FIX = "give the endpoint's base URL, such as http://localhost:11434/v1.";
const TOKENS_FIX = "give a whole number of tokens, such as 32000.";
const SECONDS_FIX = "give a number of seconds above 0 and up to 86400, such as 600.";
const PRICE_FIX = "give dollars per million tokens, such as 1.25.";

const baseUrl = z
  .url({ protocol: /^https?$/, error: URL_FIX, abort: true })
  .transform((text) => new URL(text))
  .refine(
    (url) => !url.username && !url.password,
    "put the credentials in the API key's variable instead.",
  )
  .refine((url) => !url.search && !url.hash, "leave out everything from the ? or # on.")
  .refine(
    (url) => !/\/(chat\/completions|responses|v1\/messages)\/?$/.test(url.pathname),
    "leave out the final /chat/completions, /responses or /v1/messages.",
  );
const apiKey = z
  .string()
  .overwrite(withoutWrapping)
  .regex(/^[!-~]+$/, "copy the key again, on one line and without spaces.")
  .optional();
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
  OPENAI_BASE_URL: baseUrl.prefault(OPENAI_URL),
  OPENAI_API_KEY: apiKey,
  ANTHROPIC_BASE_URL: baseUrl.prefault(ANTHROPIC_URL),
  ANTHROPIC_API_KEY: apiKey,
  FORGE_MODEL_API: z.enum(MODEL_API_NAMES, "use responses, chat or messages.").optional(),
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
  FORGE_MODEL_IMAGES: z.enum(["on", "off"], "use on or off.").default("on"),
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
  // The other provider's variables may be there for another program, so they are not even read.
  const own = usesMessagesApi(env)
    ? { FORGE_MODEL_API: "messages", OPENAI_BASE_URL: "", OPENAI_API_KEY: "" }
    : { ANTHROPIC_BASE_URL: "", ANTHROPIC_API_KEY: "" };

  const proxies = Object.entries(env).filter(([name]) => /^(https?|no)_proxy$/i.test(name));

  return {
    ...parseEnvironment(settingsSchema, { ...env, ...own }),
    proxies: Object.fromEntries(proxies),
  };
}

/** A stray Anthropic key must not send away the code that was meant for a local server. */
export function usesMessagesApi(env: Environment): boolean {
  const has = (name: keyof Variables): boolean => Boolean(env[name]?.trim());
  if (has("FORGE_MODEL_API")) return env.FORGE_MODEL_API?.trim() === "messages";

  const hasOtherServer = has("OPENAI_BASE_URL") && !has("ANTHROPIC_BASE_URL");
  return has("ANTHROPIC_API_KEY") && !has("OPENAI_API_KEY") && !hasOtherServer;
}

/** A pasted key may bring a `\n`, and `docker run --env-file` keeps a value's quotes. */
function withoutWrapping(key: string): string {
  return key.replace(/^(["'])(.+)\1$/, "$2").replace(/(\\[rn])+$/, "");
}

/** Variables that are required only because of another one's value. */
function* missingCompanions(variables: Variables): Generator<[keyof Variables, string]> {
  const { provider, apiKey } = serverOf(variables);

  if (provider === "openai" && !apiKey) {
    yield [
      "OPENAI_API_KEY",
      "give your OpenAI key, set ANTHROPIC_API_KEY, or point OPENAI_BASE_URL at another server.",
    ];
  }
  if (provider === "anthropic" && variables.FORGE_MODEL_API === "messages" && !apiKey) {
    yield ["ANTHROPIC_API_KEY", "give your Anthropic key, or point ANTHROPIC_BASE_URL elsewhere."];
  }

  if (!Object.keys(variables).some((name) => name.startsWith("FORGE_MODEL_PRICE_"))) return;

  for (const name of ["FORGE_MODEL_PRICE_INPUT", "FORGE_MODEL_PRICE_OUTPUT"] as const) {
    if (variables[name] === undefined) yield [name, `the other prices need it; ${PRICE_FIX}`];
  }
}

function serverOf(variables: Variables): Pick<ModelSettings, "baseUrl" | "apiKey" | "provider"> {
  if (variables.FORGE_MODEL_API === "messages") {
    // The SDK adds the /v1 that other APIs' base URLs end in.
    const url = variables.ANTHROPIC_BASE_URL;
    const baseUrl = url.origin + url.pathname.replace(/(\/v1)?\/?$/, "");
    return { baseUrl, apiKey: variables.ANTHROPIC_API_KEY, provider: providerOf(url) };
  }

  const url = variables.OPENAI_BASE_URL;
  const baseUrl = url.origin + url.pathname;
  return { baseUrl, apiKey: variables.OPENAI_API_KEY, provider: providerOf(url) };
}

function settingsOf(variables: Variables): Omit<ModelSettings, "proxies"> {
  const server = serverOf(variables);
  const servesOpenAiModels = server.provider === "openai" || server.provider === "azure";

  return {
    name: variables.FORGE_MODEL,
    ...server,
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
    images: variables.FORGE_MODEL_IMAGES === "on",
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
