import { createPrivateKey } from "node:crypto";
import { readFileSync } from "node:fs";
import { codeOf, UserError } from "../domain/errors.js";
import { decodeText } from "../text/decode.js";

const PEM = /-----BEGIN ((?:RSA )?PRIVATE KEY)-----([^-]+)-----END \1-----/;
const EXPECTED = "the whole RSA private key (the .pem file from the App's settings on GitHub)";

/** The PEM of a key given in `PRIVATE_KEY`. */
export function pastedPrivateKey(value: string): string {
  const pem = rsaKeyIn(value);
  if (pem) return pem;

  throw new UserError(
    `PRIVATE_KEY is not valid: give ${EXPECTED}, as base64 or in double quotes, ` +
      "or name its file in PRIVATE_KEY_PATH.",
  );
}

/** The PEM of the key at `PRIVATE_KEY_PATH`. The path is never shown: it may be a pasted key. */
export function storedPrivateKey(path: string): string {
  const pem = rsaKeyIn(readKeyFile(path));
  if (pem) return pem;

  throw new UserError(`PRIVATE_KEY_PATH is not valid: the file must hold ${EXPECTED}.`);
}

function readKeyFile(path: string): string {
  try {
    return decodeText(readFileSync(path));
  } catch (error) {
    throw new UserError(
      `PRIVATE_KEY_PATH is not valid: the file cannot be read (${codeOf(error)}). ` +
        `Check the path and its permissions. A relative path starts at ${process.cwd()}.`,
    );
  }
}

/** Rebuilds the PEM, whatever became of its line ends on the way through forms and shells. */
function rsaKeyIn(value: string): string | undefined {
  const text = value.replace(/\\+[nr]/g, "\n");
  const [, kind, body] = PEM.exec(text) ?? PEM.exec(Buffer.from(text, "base64").toString()) ?? [];
  if (!body) return undefined;

  const lines = body.replace(/\s/g, "").match(/.{1,64}/g) ?? [];
  const pem = [`-----BEGIN ${kind}-----`, ...lines, `-----END ${kind}-----`, ""].join("\n");
  try {
    return createPrivateKey(pem).asymmetricKeyType === "rsa" ? pem : undefined;
  } catch {
    return undefined;
  }
}
