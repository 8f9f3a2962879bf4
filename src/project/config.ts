// forge.yml, with a key under `runtime` for each of the ecosystems' runtimes.
import type { z } from "zod";
import { jsonSchemaOf } from "../config/json-schema.js";
import {
  type ParsedRepositoryConfig,
  parseInFormat,
  repositoryFormat,
} from "../config/repository.js";
import { RUNTIMES } from "../ecosystems/index.js";

const FORMAT = repositoryFormat(RUNTIMES);

export const repositoryConfigSchema = FORMAT.schema;

/** Reads `.github/forge.yml`. A missing or empty file gives the defaults. */
export function parseRepositoryConfig(source: string | undefined): ParsedRepositoryConfig {
  return parseInFormat(FORMAT, source);
}

export function repositoryJsonSchema(): z.core.JSONSchema.JSONSchema {
  return jsonSchemaOf(FORMAT);
}
