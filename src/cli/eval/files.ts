// The files that `forge eval` reads and writes.
import { accessSync, constants, existsSync, mkdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { ModelSettings } from "../../config/model.js";
import { readTextFile } from "../../config/read-text.js";
import type { RepositoryConfig } from "../../config/repository.js";
import { codeOf, messageOf, UserError } from "../../domain/errors.js";
import { compare, comparisonReport } from "../../eval/compare.js";
import { digestOf, parseResults, type Results, type Settings } from "../../eval/results.js";

export function readResults(path: string): Results {
  return parseResults(path, readTextFile(path));
}

/** `forge eval compare`. Returns the exit code. */
export function compareFiles(names: { a: string; b: string }, json: boolean): number {
  const comparison = compare(readResults(names.a), readResults(names.b));

  console.log(json ? JSON.stringify(comparison, null, 2) : comparisonReport(names, comparison));
  return comparison.tasks.length > 0 ? 0 : 1;
}

/** Outside the repository, and the same for the same repository and model. */
export function defaultResultFile(dataDir: string, root: string, model: string): string {
  const name = `${basename(root)}-${digestOf(root).slice(0, 6)}-${model}`;
  return join(dataDir, "evals", `${name.replace(/[^\w.-]+/g, "_")}.json`);
}

/** Fails now, and not after the first task has been paid for. */
export function requireWritable(path: string): void {
  try {
    if (!existsSync(dirname(path))) mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    accessSync(`${dirname(path)}/`, constants.W_OK);
  } catch (error) {
    throw new UserError(`Cannot write ${path} (${codeOf(error) ?? messageOf(error)}).`);
  }
}

/** All that changes what is measured. The endpoint's address and the timeouts do not. */
export function settingsOf(given: {
  model: ModelSettings;
  sandbox: string;
  config: RepositoryConfig | undefined;
  lessonText: string | undefined;
}): Settings {
  const { model, config, lessonText } = given;
  const all = {
    FORGE_MODEL: model.name,
    FORGE_MODEL_API: model.api,
    FORGE_MODEL_CONTEXT_TOKENS: model.contextTokens,
    "the reasoning effort": model.reasoningEffort,
    "the output limit": model.maxOutputTokens,
    "the price list": model.prices,
    FORGE_SANDBOX: given.sandbox,
    "--memory": lessonText === undefined ? "off" : `a file with digest ${digestOf(lessonText)}`,
    "--config": config ? "given" : "not given",
    ...(config && configSettings(config)),
  };

  return Object.fromEntries(
    Object.entries(all)
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]),
  );
}

function configSettings(config: RepositoryConfig): object {
  const { setup, build, checks, reports, runtime, proof, protected_paths, budget, mcp } = config;
  return { setup, build, checks, reports, runtime, proof, protected_paths, budget, mcp };
}
