import { z } from "zod";
import { findSecrets } from "../text/secrets.js";

const NAME = /^[A-Za-z_]\w*$/;

/** The sandbox depends on its own values for these. */
const RESERVED =
  /^(?:PATH|HOME|TMPDIR|BASH_ENV|LD_PRELOAD|GIT_DIR|SSL_CERT_FILE|(?:https?|all|no)_proxy)$/i;

export function isSettable(name: string): boolean {
  return NAME.test(name) && !RESERVED.test(name);
}

/** `env` in forge.yml. A name with nothing after it is set to the empty text. */
export function variables(): z.ZodType<Record<string, string>> {
  const value = z.preprocess(
    (typed) => typed ?? "",
    z.string({ error: "Expected a text. Put the value in quotes." }),
  );
  return z.record(z.string(), value, { error: 'Expected "NAME: value" lines.' });
}

/** Why a variable cannot be set so. The value is never repeated, as it may be a secret. */
export function faultOfVariable(name: string, value: string): string | undefined {
  if (!NAME.test(name)) return "Expected a name of letters, digits and underscores.";
  if (RESERVED.test(name))
    return "Forge sets this variable itself. Set it in the command that needs it.";
  if (value.includes("${{"))
    return "Forge has no secrets and fills in no expression. Write a plain value.";
  if (value.includes("\0")) return "A value cannot hold a NUL character.";

  return findSecrets(value).length > 0
    ? "This looks like a secret, which the model and the project's code would see. Remove it."
    : undefined;
}
