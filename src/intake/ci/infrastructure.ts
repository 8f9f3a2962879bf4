const CAUSES = {
  "a lost runner":
    /runner has received a shutdown signal|lost communication with the server|not acquired by runner|hosted runner encountered an error/i,
  "a full disk": /no space left on device|\bENOSPC\b|not enough space on the disk/i,
  "a missing secret":
    /input required and not supplied: \S{0,40}(?:token|key|secret|password)|(?:\bsecret \S{1,60}|_(?:token|secret|key|password)\b\W?) (?:is |was )?(?:not set|missing|required|empty)|\bENEEDAUTH\b|username and password required/i,
  "a registry or network outage":
    /npm (?:error|ERR!) (?:code )?(?:E5\d\d|E429|ETIMEDOUT|ECONNRESET|EAI_AGAIN|network)\b|ERR_PNPM_FETCH_5|could not resolve host|temporary failure (?:in name resolution|resolving)|TLS handshake timeout|toomanyrequests|\b50[234]:? (?:bad gateway|service unavailable|gateway time-?out)|ReadTimeoutError: HTTPSConnectionPool|failed to download action/i,
};

export type InfrastructureCause = keyof typeof CAUSES;

/** What outside the code this error line blames, if anything. */
export function infrastructureCause(line: string): InfrastructureCause | undefined {
  return (Object.keys(CAUSES) as InfrastructureCause[]).find((cause) => CAUSES[cause].test(line));
}

/** For scanning every line of a log, of which few are worth a second look. */
export const INFRASTRUCTURE_SIGN = new RegExp(
  Object.values(CAUSES)
    .map(({ source }) => source)
    .join("|"),
  "i",
);
