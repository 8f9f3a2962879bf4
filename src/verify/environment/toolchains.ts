import semver from "semver";
import type { RepositoryConfig } from "../../config/repository.js";
import type { Toolchain } from "../../sandbox/toolchains.js";
import type { Workspace } from "../../workspace/workspace.js";
import type { Requirement } from "../detect/package.js";

type Choice = { ok: true; toolchains: Toolchain[] } | { ok: false; problem: string };

/** One version of each tool that is needed, among the operator's. */
export async function chooseToolchains(
  workspace: Pick<Workspace, "toolchains">,
  needs: readonly Requirement[],
  config: RepositoryConfig,
): Promise<Choice> {
  const toolchains: Toolchain[] = [];

  for (const tool of new Set(needs.map((it) => it.tool))) {
    const asked = needs.filter((it) => it.tool === tool);
    const [first = { tool, ranges: [] }] = asked.filter(({ ranges }) => ranges.length > 0);
    const installed = await workspace.toolchains(tool);

    const fitting = bestFirst(installed, first);
    const chosen =
      fitting.find((it) => asked.every((need) => bestFirst([it], need).length > 0)) ?? fitting[0];
    if (chosen) toolchains.push(chosen);

    // A project that names its own checks may not use a language that happens to be in it.
    const isUnused = config.checks && config.setup && !first.asked?.endsWith("(forge.yml)");
    if (!chosen && !isUnused) return { ok: false, problem: explain(first, installed) };
  }
  return { ok: true, toolchains };
}

function bestFirst(installed: readonly Toolchain[], { ranges }: Requirement): Toolchain[] {
  if (ranges.length === 0) return [...installed];

  return ranges.flatMap((range) =>
    installed.filter(
      ({ version }) => semver.satisfies(version, range) || version.endsWith(`-${range}`),
    ),
  );
}

function explain({ tool, asked }: Requirement, installed: readonly Toolchain[]): string {
  const versions = [...new Set(installed.map(({ version }) => version))];
  const need = `This project needs ${tool}${asked ? ` ${asked}` : ""}`;
  const install = "The operator can install it, or list its folder in FORGE_TOOLCHAINS.";

  return versions.length === 0
    ? `${need}, and Forge's machine has none. ${install} To do without it, set both ` +
        "`setup:` and `checks:` in .github/forge.yml."
    : `${need}, and Forge's machine has ${versions.join(", ")}. ${install} To use what is there, ` +
        `add \`runtime: { ${tool}: "${versions[0]}" }\` to .github/forge.yml.`;
}
