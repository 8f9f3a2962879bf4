import { posix } from "node:path";
import picomatch from "picomatch";

export interface Policy {
  /** Why a file at this repository-relative path may not be changed. Undefined when it may. */
  refusal(path: string): string | undefined;
}

interface Rule {
  reason: string;
  matches(path: string): boolean;
  /** In lower case: the fixed part of the pattern. It and its parents must stay directories. */
  base: string;
}

/** Patterns read as in `.gitignore`, but without negation and ignoring case. */
export function createPolicy(protectedPaths: readonly string[]): Policy {
  const ownSettings = "Forge may not change its own settings";
  const rules = [
    ruleFor(".github/workflows", "Forge may not change GitHub Actions workflows"),
    ruleFor(".github/forge.yml", ownSettings),
    ruleFor(".github/forge.yaml", ownSettings),
    ...protectedPaths
      .map((pattern) => pattern.trim())
      .filter((pattern) => pattern !== "")
      .map((pattern) => ruleFor(pattern, `it matches "${pattern}" in protected_paths`)),
  ];

  return {
    refusal(path: string): string | undefined {
      const normal = posix.join("/", path, ".").slice(1);

      const rule = rules.find(({ matches }) => matches(normal));
      if (rule) return `${path} is protected: ${rule.reason}.`;

      const isParent = rules.some(({ base }) => `${base}/`.startsWith(`${normal.toLowerCase()}/`));
      return isParent ? `${path} must stay a directory: it holds protected paths.` : undefined;
    },
  };
}

function ruleFor(pattern: string, reason: string): Rule {
  const body = posix.join("/", pattern, ".").slice(1) || "**";
  const anchored = pattern.slice(0, -1).includes("/");
  const glob = anchored ? body : `**/${body}`;

  // The `s` flag lets wildcards match a newline in a file name.
  const matchesGlob = picomatch([glob, `${glob}/**`], { dot: true, nonegate: true, flags: "is" });
  // A name such as `app/(admin)` is also taken literally.
  const literal = `${body.toLowerCase()}/`;

  return {
    reason,
    matches: (path) => matchesGlob(path) || `${path.toLowerCase()}/`.startsWith(literal),
    base: picomatch.scan(glob).base.toLowerCase(),
  };
}
