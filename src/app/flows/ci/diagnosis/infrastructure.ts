import { patternsOf } from "../../../../ecosystems/phrases.js";
import { anyOf } from "../../../../ecosystems/shared/patterns.js";

const CAUSES = {
  "a lost runner":
    /runner has received a shutdown signal|lost communication with the server|not acquired by runner|hosted runner encountered an error/i,
  "a full disk": /no space left on device|\bENOSPC\b|not enough space on the disk/i,
  "a missing secret": anyOf(
    [
      /input required and not supplied: \S{0,40}(?:token|key|secret|password)|(?:\bsecret \S{1,60}|_(?:token|secret|key|password)\b\W?) (?:is |was )?(?:not set|missing|required|empty)|username and password required/,
      ...patternsOf("unauthorised"),
    ],
    "i",
  ),
  "a registry or network outage": anyOf(
    [
      /could not resolve host|temporary failure (?:in name resolution|resolving)|TLS handshake timeout|toomanyrequests|\b50[234]:? (?:bad gateway|service unavailable|gateway time-?out)|failed to download action/,
      ...patternsOf("outage"),
    ],
    "i",
  ),
};

export type InfrastructureCause = keyof typeof CAUSES;

/** What outside the code this error line blames, if anything. */
export function infrastructureCause(line: string): InfrastructureCause | undefined {
  return (Object.keys(CAUSES) as InfrastructureCause[]).find((cause) => CAUSES[cause].test(line));
}

/** For scanning every line of a log, of which few are worth a second look. */
export const INFRASTRUCTURE_SIGN = anyOf(Object.values(CAUSES), "i");
