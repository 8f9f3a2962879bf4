// A set-up that failed through no fault of the project's commands.
import { says } from "../ecosystems/phrases.js";

const NOT_SERVED = /\b404\b|Could not find artifact/;
const NOT_LISTED =
  /^Plugin \[id: .* was not found|not present in registry|No matching version found for /m;
const WANTS_LOGIN =
  /\b40[13]\b.*(?:Unauthori[sz]ed|Forbidden)|(?:Unauthori[sz]ed|Forbidden).*\b40[13]\b/;
const ADDRESS = /https?:\/\/[^\s"'`)]*[\w/]/;

/** What to do, if the output says that a registry did not serve a package. */
export function registryAdvice(output: string): string | undefined {
  // That the proxy refused a host is already the output's last line.
  if (output.includes("FORGE_REGISTRIES")) return undefined;

  const errors = output.split("\n").filter((line) => !/\bwarn/i.test(line));
  const naming = (pattern: RegExp): string | undefined =>
    errors.find((line) => pattern.test(line) && ADDRESS.test(line));

  if (naming(NOT_SERVED) || NOT_LISTED.test(output)) {
    return (
      "The registry does not have a package that the project asks for. If it is a mirror, it may " +
      "lack that version. If the package is private, the operator must give Forge its registry."
    );
  }
  if (naming(WANTS_LOGIN) || errors.some((line) => says("unauthorised", line))) {
    return "A registry refused a download. The operator can give Forge a login for it.";
  }
  return errors.some((line) => says("outage", line))
    ? "A registry could not be reached. Try again later."
    : undefined;
}
