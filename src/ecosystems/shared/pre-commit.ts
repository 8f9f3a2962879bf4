import { isScalar, parseDocument, visit } from "yaml";
import { z } from "zod";
import type { Tree } from "./tree.js";

export const PRE_COMMIT_CONFIG = ".pre-commit-config.yaml";

const text = z.string().catch("");
const texts = z.array(z.string()).catch([]);

const hookSchema = z.object({
  id: text,
  entry: text,
  language: text,
  args: texts,
  files: text,
  exclude: text,
  types: texts,
  types_or: texts,
  stages: texts,
  additional_dependencies: texts,
  pass_filenames: text,
});

const configSchema = z.object({
  files: text,
  exclude: text,
  repos: z.array(z.object({ repo: text, rev: text, hooks: z.array(hookSchema).catch([]) })),
});

export interface Hook {
  id: string;
  /** The release of the repository that provides it, if `rev` names one. */
  version?: string;
  /** Its own command, which a local hook always has. */
  entry: string;
  language: string;
  args: string[];
  dependencies: string[];
  takesFiles: boolean;
  types: string[];
  /** Python's regular expressions. A path must match all of `files` and none of `exclude`. */
  files: string[];
  exclude: string[];
}

/** The hooks that run on a commit or a push. A broken file has none. */
export async function readHooks(tree: Tree): Promise<Hook[]> {
  const config = configSchema.safeParse(parse(await tree.text(PRE_COMMIT_CONFIG))).data;
  if (!config) return [];

  return config.repos
    .filter(({ repo }) => repo !== "meta")
    .flatMap(({ rev, hooks }) =>
      hooks.filter(isAutomatic).map((hook) => ({
        id: hook.id,
        version: /^v?(\d+\.\d[\w.]*)$/.exec(rev)?.[1],
        entry: hook.entry,
        language: hook.language,
        args: hook.args,
        dependencies: hook.additional_dependencies,
        takesFiles: !/^(?:false|no|off)$/i.test(hook.pass_filenames),
        types: [...hook.types, ...hook.types_or].filter((type) => type !== "file"),
        files: [config.files, hook.files].filter(Boolean),
        exclude: [config.exclude, hook.exclude].filter(Boolean),
      })),
    );
}

function isAutomatic({ stages }: z.infer<typeof hookSchema>): boolean {
  return stages.length === 0 || stages.some((it) => /^(?:pre-)?(?:commit|push)$/.test(it));
}

/** `autoupdate --freeze` writes a commit as the `rev`, and its release in a comment. */
function parse(source: string): unknown {
  const document = parseDocument(source, { schema: "failsafe", merge: true, logLevel: "error" });
  visit(document, {
    Pair(_, { value }) {
      if (isScalar(value))
        value.value = /frozen: (\S+)/.exec(value.comment ?? "")?.[1] ?? value.value;
    },
  });

  try {
    return document.toJS();
  } catch {
    return undefined;
  }
}
