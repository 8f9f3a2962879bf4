import { isDeepStrictEqual } from "node:util";
import { stringify } from "yaml";
import type { RepositoryConfig } from "../../config/repository.js";
import { repositoryConfigSchema } from "../../project/config.js";
import type { Project } from "../../project/project.js";
import { lines, paragraphs } from "../../text/words.js";

/** A `forge.yml` that says what Forge would do today, with all that the repository has set. */
export function starterConfig(config: RepositoryConfig, project: Project): string {
  // Forge provides the package manager or the virtualenv itself, also for a configured set-up.
  const provided = project.packages.flatMap(({ tools }) => tools);
  const setup = config.setup ?? project.setup.filter((command) => !provided.includes(command));

  const { setup: _setup, build: _build, checks: _checks, env: _env, approval, ...others } = config;
  const defaults = repositoryConfigSchema.parse({});
  const changed = Object.entries(others).flatMap(([key, value]) =>
    isDeepStrictEqual(value, Reflect.get(defaults, key)) ? [] : yaml({ [key]: value }),
  );

  const commands = (key: "setup" | "build" | "checks", found: string[], example: string): string =>
    found.length > 0 || config[key] ? yaml({ [key]: found }) : `# ${key}: [${example}]`;

  const hasEnv = !!config.env || Object.keys(project.env).length > 0;
  const text = paragraphs(
    lines(
      "# .github/forge.yml",
      "# Keep only what you correct: a key that is left out is detected on every run.",
    ),
    lines("# The only commands with network.", commands("setup", setup, "make deps")),
    lines("# Offline, before the checks.", commands("build", project.build, "make")),
    lines("# These must pass.", commands("checks", project.checks, "make test")),
    hasEnv && lines("# For every command. Never a secret.", yaml({ env: project.env })),
    lines(
      "# Forge's pushes start CI, with this repository's secrets.",
      "# With diff, each push waits until a maintainer has approved it.",
      yaml({ approval }),
    ),
    lines(...changed),
  );
  return `${text}\n`;
}

function yaml(value: object): string {
  return stringify(value, { lineWidth: 0 }).trimEnd();
}
