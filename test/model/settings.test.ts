import { expect, test } from "vitest";
import { z } from "zod";
import { parseEnvironment } from "../../src/config/environment.js";
import { parseModelSettings } from "../../src/config/model.js";
import { UserError } from "../../src/domain/errors.js";

const BASE = { FORGE_MODEL: "any-model", OPENAI_API_KEY: "sk-secret-value" };

function complaintAbout(env) {
  try {
    parseModelSettings({ ...BASE, ...env });
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
  throw new Error("The settings were accepted");
}

test.each([
  [undefined, "openai", "responses", "max_completion_tokens"],
  ["https://eu.api.openai.com/v1", "openai", "responses", "max_completion_tokens"],
  ["https://acme.openai.azure.com/openai/v1/", "azure", "responses", "max_completion_tokens"],
  ["https://openrouter.ai/api/v1", "openrouter", "chat", "max_tokens"],
  ["https://api.deepseek.com", "other", "chat", "max_tokens"],
  ["https://api.openai.com.example.org/v1", "other", "chat", "max_tokens"],
  ["http://localhost:11434/v1", "other", "chat", "max_tokens"],
])("the host of %s decides the defaults", (url, provider, api, maxTokensField) => {
  const settings = parseModelSettings({ ...BASE, FORGE_MODEL: "gpt-6", OPENAI_BASE_URL: url });

  expect(settings).toMatchObject({ provider, api, maxTokensField });
});

test("a local server needs no key, and empty values count as unset", () => {
  const settings = parseModelSettings({
    FORGE_MODEL: " qwen3 ",
    OPENAI_BASE_URL: "http://ollama:11434/v1",
    OPENAI_API_KEY: "",
    FORGE_MODEL_API: " ",
    FORGE_MODEL_TIMEOUT_SECONDS: "",
    FORGE_MODEL_PRICE_INPUT: "",
  });

  expect(settings).toMatchObject({ name: "qwen3", api: "chat", timeoutMs: 600_000 });
  expect([settings.apiKey, settings.prices]).toEqual([undefined, undefined]);
});

test.each([
  ["FORGE_MODEL", ""],
  ["OPENAI_API_KEY", ""],
  ["OPENAI_API_KEY", "sk-secret\nvalue"],
  ["OPENAI_BASE_URL", "localhost:11434"],
  ["OPENAI_BASE_URL", "sk-secret-value"],
  ["OPENAI_BASE_URL", "https://me:secret@example.org/v1"],
  ["OPENAI_BASE_URL", "https://example.org/v1?key=secret"],
  ["OPENAI_BASE_URL", "https://example.org/v1/chat/completions"],
  ["FORGE_MODEL_API", "secret"],
  ["FORGE_MODEL_TIMEOUT_SECONDS", "0"],
  ["FORGE_MODEL_TIMEOUT_SECONDS", "9999999999"],
  ["FORGE_MODEL_CONTEXT_TOKENS", "32k"],
  ["FORGE_MODEL_MAX_OUTPUT_TOKENS", "1.5"],
  ["FORGE_MODEL_MAX_TOKENS_FIELD", "limit"],
  ["FORGE_MODEL_REASONING_EFFORT", "very high"],
  ["FORGE_MODEL_PRICE_INPUT", "-1"],
])("%s=%j gives one line with the name and a fix, but not the value", (name, value) => {
  const message = complaintAbout({ [name]: value });

  expect(message).toMatch(new RegExp(`^${name} is not ${value ? "valid" : "set"}: [a-z].*\\.$`));
  expect(message).not.toContain("secret");
});

test("one price alone is refused, since the cost would be wrong", () => {
  expect(complaintAbout({ FORGE_MODEL_PRICE_INPUT: "1" })).toMatch(/^FORGE_MODEL_PRICE_OUTPUT /);
  expect(complaintAbout({ FORGE_MODEL_PRICE_CACHE_READ: "1" })).toMatch(
    /^FORGE_MODEL_PRICE_INPUT /,
  );
});

test("a problem that belongs to no one variable is shown as it is", () => {
  const schema = z.object({}).refine(() => false, "Set A or B.");

  expect(() => parseEnvironment(schema, {})).toThrow(new UserError("Set A or B."));
});
