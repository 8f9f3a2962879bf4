import { posix } from "node:path";
import type { InspectedChange } from "../../domain/change.js";
import { isInGitDirectory } from "../../domain/paths.js";
import type { Concern } from "../../domain/plan.js";
import { isSourcePath } from "../../ecosystems/file-kinds.js";
import { findSecrets } from "../../text/secrets.js";
import { lineAt } from "../../text/text-file.js";
import type { Policy } from "./policy.js";

/** GitHub rejects a push with a larger file. */
const MAX_FILE_BYTES = 100 * 1024 * 1024;

const ENV_FILE = /^\.env(?:\.|$)/i;
const ENV_TEMPLATE = /\.(?:example|sample|template|dist|defaults|schema)(?:\.|$)/i;
const KEY_FILE = /^id_(?:rsa|dsa|ecdsa|ed25519)$|\.(?:pem|key|p12|pfx|jks|keystore|ppk)$/i;
const PUBLIC_PEM = /^-----BEGIN (?:CERTIFICATE|(?:RSA )?PUBLIC KEY)/;
const CONFLICT_MARKER = /^(?:<{7}|>{7}|\|{7})(?:\s|$)/;

/** Each says what is wrong with a file that is added or modified, and what to do. */
const RULES: Readonly<Record<string, (change: InspectedChange) => string | undefined>> = {
  secret: addedSecret,
  secret_file: newSecretFile,
  conflict_marker: conflictMarker,
  lfs: lfsFile,
  submodule,
  symlink_outside: symlinkOutside,
  file_too_large: fileTooLarge,
};

/** What may not be committed, whatever the reason given. */
export function findBlockers(changes: InspectedChange[], policy: Policy): Concern[] {
  return changes.flatMap((change) => {
    const { path } = change;
    const refusal = policy.refusal(path);
    if (refusal) return [{ kind: "protected_path", path, message: `${refusal} Revert it.` }];
    if (change.status === "deleted") return [];

    return Object.entries(RULES).flatMap(([kind, rule]) => {
      const message = rule(change);
      return message ? [{ kind, path, message }] : [];
    });
  });
}

function addedSecret({ path, added }: InspectedChange): string | undefined {
  // Joined, because a private key spans lines.
  const text = added.map((line) => line.text).join("\n");
  const [first, ...others] = findSecrets(text);
  if (!first) return undefined;

  const line = added[lineAt(text, first.index) - 1]?.line;
  const more = others.length > 0 ? `, and later lines hold ${others.length} more` : "";
  return (
    `Line ${line} of ${path} holds a secret (${first.kind})${more}. ` +
    "Read it from the environment, or use an obvious placeholder."
  );
}

function newSecretFile({ path, status, added }: InspectedChange): string | undefined {
  if (status !== "added") return undefined;

  const name = posix.basename(path);
  if (ENV_FILE.test(name) && !ENV_TEMPLATE.test(name)) {
    return `${path} is a new environment file. Delete it; document settings in .env.example.`;
  }
  if (KEY_FILE.test(name) && !added.some(({ text }) => PUBLIC_PEM.test(text))) {
    return `${path} is a new key file. Delete it; a test can generate its key when it runs.`;
  }
  return undefined;
}

function conflictMarker({ path, added }: InspectedChange): string | undefined {
  // Seven equals signs also underline a heading, in documents and in Python's docstrings.
  const dividerCounts = isSourcePath(path) && !path.endsWith(".py");
  const marker = added.find(
    ({ text }) => CONFLICT_MARKER.test(text) || (dividerCounts && text.trimEnd() === "======="),
  );
  return marker && `Line ${marker.line} of ${path} is a conflict marker. Resolve the conflict.`;
}

function lfsFile({ path, lfs }: InspectedChange): string | undefined {
  if (!lfs) return undefined;
  return `${path} belongs in Git LFS, to which Forge cannot upload. Revert it.`;
}

function submodule({ path, type }: InspectedChange): string | undefined {
  if (type !== "submodule") return undefined;
  return `${path} is a submodule or a nested repository, which Forge cannot publish. Revert it.`;
}

function symlinkOutside({ path, type, added }: InspectedChange): string | undefined {
  if (type !== "symlink") return undefined;

  const target = added.map((line) => line.text).join("\n");
  if (staysInside(path, target)) return undefined;
  return `${path} is a symbolic link that may lead outside the repository's files. Revert it.`;
}

function staysInside(link: string, target: string): boolean {
  if (target === "" || /^(?:[/\\]|[a-z]:)/i.test(target)) return false;

  // A `..` after a name cannot be judged from the text, because that name may be a link itself.
  const steps = target.split("/").filter((step) => step !== "" && step !== ".");
  const ups = steps.lastIndexOf("..") + 1;
  if (steps.slice(0, ups).some((step) => step !== "..")) return false;

  return ups < link.split("/").length && !isInGitDirectory(target);
}

function fileTooLarge({ path, bytes }: InspectedChange): string | undefined {
  if (bytes <= MAX_FILE_BYTES) return undefined;
  return `${path} is over GitHub's limit of 100 MB for a file. Revert it.`;
}
