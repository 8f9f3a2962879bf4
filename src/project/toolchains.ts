import semver from "semver";
import type { RepositoryConfig } from "../config/repository.js";
import { ECOSYSTEMS } from "../ecosystems/index.js";
import type { Requirement } from "../ecosystems/shared/package.js";
import { matchesAny } from "../ecosystems/shared/patterns.js";
import { isRefusable } from "../ecosystems/shared/tool.js";
import type { Toolchain } from "../sandbox/sandbox.js";
import type { Workspace } from "../workspace/workspace.js";

const INSTALL = "The operator can install it, or list its folder in FORGE_TOOLCHAINS.";

type Choice = { ok: true; toolchains: Toolchain[] } | { ok: false; problem: string };

/** One version of each tool that is needed, among the operator's. */
export async function chooseToolchains(
  workspace: Pick<Workspace, "toolchains">,
  needs: readonly Requirement[],
  config: RepositoryConfig,
): Promise<Choice> {
  const toolchains: Toolchain[] = [];

  for (const tool of new Set(needs.map((it) => it.tool))) {
    const all = needs.filter((it) => it.tool === tool);
    const asked = all.filter(({ preferred }) => !preferred);
    const [first = { tool, ranges: [] }] = asked.filter(({ ranges }) => ranges.length > 0);
    const installed = await workspace.toolchains(tool);

    const usable = installed.filter((it) => asked.every((need) => !need.strict || fits(it, need)));
    const fitting = bestFirst(usable, first);
    const meeting = (list: readonly Requirement[]): Toolchain | undefined =>
      fitting.find((it) => list.every((need) => fits(it, need)));
    const chosen = meeting(all) ?? meeting(asked) ?? fitting[0];
    if (chosen) toolchains.push(chosen);

    // A project that names its own checks may not use a language that happens to be in it.
    const isUnused = config.checks && config.setup && !first.asked?.endsWith("(forge.yml)");
    if (chosen || isUnused) continue;

    const [wanted] = bestFirst(installed, first);
    const unmet = asked.find(
      (need) => need.strict && (usable.length === 0 || (wanted && !fits(wanted, need))),
    );
    const problem =
      unmet && installed.length > 0
        ? explainStrict(unmet, usable.length > 0 ? first : undefined, installed)
        : explain(first, usable.length > 0 ? usable : installed);
    return { ok: false, problem };
  }
  return { ok: true, toolchains };
}

/** What to do, if the output says that a toolchain is of the wrong version. */
export function versionAdvice(output: string): string | undefined {
  for (const { name, refusal } of ECOSYSTEMS.flatMap(({ tools }) => tools.filter(isRefusable))) {
    const wanted = refusal.exec(output)?.[1]?.replace(/^\[([\d.]+),\)$/, "$1 or later");
    if (wanted) return `This project needs ${name} ${wanted}, which Forge's is not. ${INSTALL}`;
  }

  const owner = ECOSYSTEMS.find((it) => matchesAny(it.output.phrases.wrongVersion, output));
  const tool = owner?.tools[0]?.name;

  return (
    tool &&
    `The cause seems to be the version of ${tool}. Name the right one in .github/forge.yml: ` +
      `\`runtime: { ${tool}: "VERSION" }\`.`
  );
}

function fits(toolchain: Toolchain, need: Requirement): boolean {
  return bestFirst([toolchain], need).length > 0;
}

function bestFirst(installed: readonly Toolchain[], { ranges }: Requirement): Toolchain[] {
  if (ranges.length === 0) return [...installed];

  return ranges.flatMap((range) =>
    installed.filter(
      ({ version }) => semver.satisfies(version, range) || version.endsWith(`-${range}`),
    ),
  );
}

/** No line of forge.yml helps here, unless it is the one that asks for the other version. */
function explainStrict(
  { tool, asked }: Requirement,
  rival: Requirement | undefined,
  installed: readonly Toolchain[],
): string {
  const need = `This project needs ${tool} ${asked}`;
  if (rival)
    return `${need}, but asks for ${tool} ${rival.asked}. Name a version that will do under \`runtime\` in .github/forge.yml.`;

  const versions = [...new Set(installed.map(({ version }) => version))];
  return `${need}, and Forge's machine has ${versions.join(", ")}. ${INSTALL}`;
}

function explain({ tool, asked }: Requirement, installed: readonly Toolchain[]): string {
  const versions = [...new Set(installed.map(({ version }) => version))];
  const need = `This project needs ${tool}${asked ? ` ${asked}` : ""}`;

  return versions.length === 0
    ? `${need}, and Forge's machine has none. ${INSTALL} To do without it, set both ` +
        "`setup:` and `checks:` in .github/forge.yml."
    : `${need}, and Forge's machine has ${versions.join(", ")}. ${INSTALL} To use what is there, ` +
        `add \`runtime: { ${tool}: "${versions[0]}" }\` to .github/forge.yml.`;
}
