// The secrets of private registries: added to a read on its way out, and taken out of the answer.
import { unescape as percentDecode } from "node:querystring";

/** What a registry needs to be told, and a command must never see. */
export interface Login {
  /** The registry as the operator named it, less its user and password. */
  url: URL;
  /** The same as commands know it: a placeholder stands for each part that may be a token. */
  shown: URL;
  /** The value of the `Authorization` header. */
  authorization?: string;
  /** A public registry whose addresses mean this one, in a lockfile that holds `sign`. */
  standsFor?: { url: string; sign: string };
}

const PACKAGE_FILE = /(?:\.(?:tgz|tar\.\w+|whl|egg|zip|jar|crate|gem)(?:\.metadata)?|\/download)$/i;
const HIDDEN = "hidden";

interface Prefix {
  real: string;
  shown: string;
}

export function isPackageFile(path: string): boolean {
  return PACKAGE_FILE.test(path);
}

/** A read as the registry must get it. `logins` are those of the URL's origin. */
export function withLogin(
  logins: readonly Login[],
  asked: URL,
): { url: URL; authorization?: string } {
  // Some servers decode a path before they resolve it.
  if (/(?:^|[/\\])\.\.(?:[/\\;]|$)/.test(percentDecode(asked.pathname))) return { url: asked };

  const url = new URL(asked);
  const prefix = prefixesOf(logins).find(({ shown }) => isBelow(url.pathname, shown));
  if (prefix) url.pathname = prefix.real + url.pathname.slice(prefix.shown.length);

  // Registries keep their files beside their index. The rest of a server is none of set-up's business.
  const fitting = logins
    .filter((it) => it.authorization)
    .sort((a, b) => b.url.pathname.length - a.url.pathname.length);
  const login =
    fitting.find((it) => isBelow(url.pathname, it.url.pathname)) ??
    (isPackageFile(url.pathname) ? nearest(fitting, url) : undefined);

  return { url, authorization: login?.authorization };
}

/** Takes the secrets out of a header or a page, and leaves its links working. */
export function withoutSecrets(logins: readonly Login[], text: string): string {
  let clean = text;

  for (const { real, shown } of prefixesOf(logins)) {
    // At the start of a path only: elsewhere the same word may be a package's name.
    const hosts = logins.map(({ url }) => `${literal(url.hostname)}(?::\\d+)?`).join("|");
    const path = literal(real).replaceAll("/", "\\\\?/");
    const pattern = new RegExp(`${path}(?<=(?:${hosts}|^|["'\\s=>(])${path})(?![\\w.~%-])`, "g");
    clean = clean.replace(pattern, () => shown);
  }
  for (const [secret, placeholder] of logins.flatMap(secretsOf)) {
    for (const form of new Set([secret, encodeURIComponent(secret), percentDecode(secret)])) {
      clean = clean.replaceAll(form, () => placeholder);
    }
  }
  return clean;
}

/**
 * A lockfile without the placeholders that a package manager wrote into it. A real address comes
 * back only if `committed` has it already. Undefined if a placeholder would remain.
 */
export function withoutPlaceholders(
  logins: readonly Login[],
  lockfile: string,
  committed: string,
): string | undefined {
  let text = lockfile;

  for (const login of logins) {
    const { url, shown, standsFor } = login;
    for (const prefix of prefixesOf([login])) {
      if (!committed.includes(url.host + prefix.real)) continue;
      text = text.replaceAll(url.host + prefix.shown, () => url.host + prefix.real);
    }
    if (standsFor && text.includes(standsFor.sign) && shown.href !== url.href) {
      text = text.replaceAll(shown.href.replace(/\/?$/, "/"), standsFor.url);
    }
  }

  const remains = logins.some((login) =>
    prefixesOf([login]).some(({ shown }) => text.includes(login.url.host + shown)),
  );
  return remains ? undefined : text;
}

/** Each path up to a placeholder, the deepest first. */
function prefixesOf(logins: readonly Login[]): Prefix[] {
  return logins
    .flatMap((login) => {
      const [real, shown] = [partsOf(login.url), partsOf(login.shown)];
      const upTo = (parts: string[], at: number): string => parts.slice(0, at + 1).join("/");

      return real.flatMap((part, at) =>
        part === shown[at] ? [] : { at, real: upTo(real, at), shown: upTo(shown, at) },
      );
    })
    .sort((a, b) => b.at - a.at);
}

/** Those that can be told from ordinary words, wherever they stand, each with its replacement. */
function secretsOf({ url, shown, authorization = "" }: Login): [string, string][] {
  const [scheme, credential = ""] = authorization.split(" ");
  const pair = scheme === "Basic" ? Buffer.from(credential, "base64").toString("latin1") : "";
  const [user = "", ...rest] = pair.split(":");
  const password = rest.join(":");

  const inPath = partsOf(url).flatMap((part, at): [string, string][] => {
    const placeholder = partsOf(shown)[at] ?? HIDDEN;
    return part !== placeholder && /^(?=.*[\dA-Z]).{12,}|^[^-]{20,}/.test(part)
      ? [[part, placeholder]]
      : [];
  });
  const inHeader = [credential, password && pair, password || user, btoa(password)]
    .filter((it) => /^(?=.*[^a-z]).{8,}|^.{11,}/.test(it))
    .map((it): [string, string] => [it, HIDDEN]);

  return [...inHeader, ...inPath];
}

function nearest(logins: readonly Login[], url: URL): Login | undefined {
  const shared = (login: Login): number =>
    partsOf(url).findIndex((part, at) => part !== partsOf(login.url)[at]);
  return logins.toSorted((a, b) => shared(b) - shared(a))[0];
}

function partsOf(url: URL): string[] {
  return url.pathname.split("/");
}

function isBelow(path: string, folder: string): boolean {
  return `${path}/`.startsWith(folder.replace(/\/?$/, "/"));
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
