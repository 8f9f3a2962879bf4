import { posix } from "node:path";
import { inFolder, isWithin, NOTHING, type Package, quote, when } from "../shared/package.js";
import { foldersWith, type Tree, textsOf, tomlOf, valueAt } from "../shared/tree.js";
import { inRange, requirement } from "../shared/versions.js";
import { rustCi } from "./ci.js";
import { RUST } from "./tools.js";

const TEST = "cargo test --no-fail-fast";

/** Builds the dependencies once. A new checkout's own files are newer, so Cargo rebuilds those. */
const WARM_UP = "cargo test --workspace --no-run > /dev/null 2>&1 || true";

export async function detectRust(tree: Tree, workflows: string): Promise<Package[]> {
  const crates = foldersWith(tree, "Cargo.toml");
  const workspaces: string[] = [];
  const packages: Package[] = [];

  for (const dir of crates) {
    if (workspaces.some((root) => isWithin(root, dir))) continue;

    const text = await tree.text(dir, "Cargo.toml");
    const manifest = tomlOf(text);
    if (valueAt(manifest, "workspace")) workspaces.push(dir);

    const [oldest] = [manifest, valueAt(manifest, "workspace")].flatMap((table) =>
      textsOf(valueAt(table, "package", "rust-version")),
    );
    const denial = /cargo clippy.{0,200}-D ?warnings/.test(workflows) ? " -- -D warnings" : "";

    packages.push({
      ...NOTHING,
      ecosystem: "rust",
      dir,
      installer: "cargo",
      needs: [await requirement(tree, dir, RUST, inRange("rust", `>=${oldest}`, "Cargo.toml"))],
      install: ["cargo fetch", WARM_UP],
      checks: [
        ...when(/\bcargo fmt\b/.test(workflows), "cargo fmt --all --check"),
        ...when(/\bcargo clippy\b/.test(workflows), `cargo clippy --workspace${denial}`),
        `${TEST} --workspace`,
      ],
      ci: rustCi,
      focus: (paths) => paths.flatMap((path) => focus(tree, crates, dir, path)),
    });
  }
  return packages;
}

function focus(tree: Tree, crates: readonly string[], dir: string, path: string): string[] {
  const full = posix.join(dir, path);
  const crate = crates.findLast((it) => isWithin(it, full));
  if (!crate || !path.endsWith(".rs")) return [];

  const [top, ...rest] = posix.relative(crate, full).slice(0, -".rs".length).split("/");
  const run = (target: string): string[] =>
    inFolder(posix.relative(dir, crate) || ".", [`${TEST} ${target}`]);

  if (top === "tests") {
    const name = rest[0] ?? "";
    const isTarget = rest.length === 1 || tree.has(crate, "tests", name, "main.rs");
    return run(isTarget ? `--test=${quote(name)}` : "--tests");
  }
  if (top !== "src") return [];

  const isLibrary = tree.has(crate, "src/lib.rs") && rest[0] !== "main" && rest[0] !== "bin";
  const module = rest.filter((name) => !["lib", "mod"].includes(name)).join("::");
  return run(
    isLibrary ? ["--lib", ...when(/^[\w:]+$/.test(module), `${module}::`)].join(" ") : "--bins",
  );
}
