// `verify` for a change that comes with no criteria, and that no policy of Forge's has held back.
import { isDeepStrictEqual } from "node:util";
import { CONFIG_PATHS, type RepositoryConfig } from "../config/repository.js";
import type { Evidence, Finding } from "../domain/evidence.js";
import { parseRepositoryConfig } from "../project/config.js";
import { supplyFor } from "../project/supply.js";
import { decodeText } from "../text/decode.js";
import { listSome } from "../text/words.js";
import type { History } from "../workspace/workspace.js";
import { namedFailures } from "./failures.js";
import { removalsBetween } from "./guard/removals.js";
import type { Verifier } from "./parts.js";
import type { VerifyRequest } from "./request.js";
import { mayBeProduct } from "./roles.js";
import { verify } from "./verify.js";

type Change = Pick<VerifyRequest, "base" | "head" | "deadline">;

/** The keys of forge.yml that decide what a verification runs, and what it sees. */
const JUDGING_KEYS = /^(?:setup|build|checks|reports|env|services|runtime|proof|verify)$/;

export async function verifyAnyonesChange(change: Change, parts: Verifier): Promise<Evidence> {
  const evidence = await unlessUnsupplied(
    await verify({ ...change, claims: [], changedTests: true }, parts),
    parts,
  );
  const settings = await changedSettings(parts.workspace.history, change);
  const removed = await removedCode(parts, change);

  return {
    ...evidence,
    findings: [...settings, ...(evidence.findings ?? []), ...removed, ...oldFailures(evidence)],
  };
}

/** Forge installs less than a person can, and that is no failure of the change's checks. */
async function unlessUnsupplied(evidence: Evidence, parts: Verifier): Promise<Evidence> {
  const { verdict, results, commit } = evidence;
  const ranNothing = verdict === "failing" && results.every(({ after }) => after.durationMs === 0);
  const supply = ranNothing && (await supplyFor(parts, commit));
  if (!supply || supply.ok) return evidence;

  const reason = `The change's dependencies could not be installed. ${parts.redact(supply.reason)}`;
  return { ...evidence, verdict: "not_verified", results: [], reasons: [reason] };
}

/** Whoever reads "already failing" wants to know what does. */
function oldFailures({ results }: Evidence): Finding[] {
  return results.flatMap(({ verdict, after }) => {
    const complaints = (after.diagnostics ?? []).map(({ message }) => message);
    const what = listSome(namedFailures(after), 10) || listSome([...new Set(complaints)], 3);
    if (verdict !== "already_failing" || !what) return [];

    const message = `"${after.command}" fails without the change too: ${what}.`;
    return { kind: "old_failure", message, remark: true, expected: false };
  });
}

/** Taking an export away is the author's right. A comment in its place is a file cut short. */
async function removedCode({ workspace, redact }: Verifier, change: Change): Promise<Finding[]> {
  const all = await removalsBetween(workspace.history, change.base, change.head);
  const removals = all.filter(({ path }) => mayBeProduct(path));
  const losing = new Set(removals.flatMap((it) => (it.kind === "removed_export" ? it.path : [])));

  return removals.map(({ kind, path, line, message }) => ({
    kind,
    path,
    line,
    message: redact(message),
    remark: kind === "removed_export" || !losing.has(path),
    expected: false,
  }));
}

/** They did not judge this change, but once merged they judge every later one. */
async function changedSettings(history: History, { base, head }: Change): Promise<Finding[]> {
  const changed = await history.changedPaths(base, head);
  const path = CONFIG_PATHS.find((it) => changed.includes(it));
  if (!path) return [];

  const found = (message: string): Finding[] => [
    { kind: "forge_settings", path, message, expected: false },
  ];
  const [before, after] = [await settingsAt(history, base), await settingsAt(history, head)];
  if (!after) return found(`${path} is not valid any more. "forge doctor --repo" says why.`);

  const was = new Map(Object.entries(before ?? {}));
  const now = new Map(Object.entries(after));
  const keys = [...new Set([...was.keys(), ...now.keys()])].filter(
    (key) => JUDGING_KEYS.test(key) && !isDeepStrictEqual(was.get(key), now.get(key)),
  );
  return keys.length > 0
    ? found(`${path} changes ${listSome(keys)}. Forge went by the settings of the base.`)
    : [];
}

/** Undefined if they are not valid. */
async function settingsAt(history: History, commit: string): Promise<RepositoryConfig | undefined> {
  const files = await Promise.all(CONFIG_PATHS.map((path) => history.readFile(commit, path)));
  const bytes = files.find(Boolean);
  const parsed = parseRepositoryConfig(bytes && decodeText(bytes));

  return parsed.ok ? parsed.config : undefined;
}
