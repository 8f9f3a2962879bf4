import { readFile } from "node:fs/promises";
import { rootCertificates } from "node:tls";
import { issueCertificate } from "../sandbox/certificate.js";
import { type AllowedHost, authorityOf, endpointOf, parseHttpUrl } from "../sandbox/hosts.js";
import type { Login } from "../sandbox/logins.js";
import type { Registries } from "../sandbox/registries.js";
import { readUpstream } from "../sandbox/upstream.js";
import { ECOSYSTEMS } from "./index.js";
import { listedHost } from "./shared/registry.js";

/** Tools that go by the system's authorities must find them in a bundle that takes their place. */
const SYSTEM_BUNDLES = ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"];

/**
 * Reads the operator's machine, never a repository. Each of `extraHosts` is a name (for port 443),
 * `name:port` or a URL, which may hold a login.
 */
export async function discoverRegistries(
  env: NodeJS.ProcessEnv,
  extraHosts: string[],
): Promise<Registries> {
  const found = await Promise.all(ECOSYSTEMS.map((it) => it.registry(env)));

  const allowed = [...found.flatMap((it) => it.hosts), ...extraHosts.map(listedHost)];
  const spare = found.flatMap((it) => it.logins ?? []);
  const hosts = [...allowed, ...spare.flatMap((login) => allowedWith(login, allowed, extraHosts))];

  const secured = hosts.filter(({ login }) => login?.url.protocol === "https:");
  const issued =
    secured.length > 0 ? await issueCertificate(secured.map(({ host }) => host)) : undefined;
  const files = [...found.flatMap((it) => it.certificateFiles), env.SSL_CERT_FILE];

  return {
    hosts,
    env: Object.fromEntries(found.flatMap((it) => Object.entries(it.env))),
    homeFiles: Object.fromEntries(found.flatMap((it) => Object.entries(it.homeFiles ?? {}))),
    certificates: await bundle(issued ? [...files, ...SYSTEM_BUNDLES] : files, issued?.authority),
    identity: issued && { cert: issued.cert, key: issued.key },
    upstream: readUpstream(env),
  };
}

/** A stored login names no scheme. It is sent in the clear only to a host that is listed so. */
function allowedWith(
  stored: Login,
  allowed: readonly AllowedHost[],
  extraHosts: readonly string[],
): AllowedHost[] {
  const inClear = new URL(stored.url.href.replace(/^https/, "http"));
  const isPlain = extraHosts.some((it) => parseHttpUrl(it.trim())?.origin === inClear.origin);
  const url = isPlain ? inClear : stored.url;

  const host = allowed.find((it) => authorityOf(it) === authorityOf(endpointOf(url)));
  return host ? [{ ...host, login: { ...stored, url, shown: url } }] : [];
}

/**
 * The certificates in these files and nothing else, since a PEM file may also hold a private key.
 * The public roots are added because most clients take a bundle in place of their own. A file that
 * cannot be read is passed over, as Node does.
 */
async function bundle(paths: (string | undefined)[], more = ""): Promise<string | undefined> {
  const files = paths.filter((path) => path !== undefined);
  const texts = await Promise.all(files.map((file) => readFile(file, "utf8").catch(() => "")));
  const own = [more, ...texts]
    .join("\n")
    .match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g);

  return own ? `${[...new Set([...own, ...rootCertificates])].join("\n")}\n` : undefined;
}
