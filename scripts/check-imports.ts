// Usage: tsx scripts/check-imports.ts [FOLDER]
import { readImports } from "./imports.js";
import { findViolations } from "./layers.js";

const root = process.argv[2] ?? "src";
const imports = readImports(root);
const violations = findViolations(imports);

for (const violation of violations) console.error(violation);
console.log(`Checked ${imports.length} imports in ${root}. Violations: ${violations.length}.`);

process.exitCode = violations.length > 0 ? 1 : 0;
