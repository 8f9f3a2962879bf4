import { KeyObject, randomUUID, webcrypto } from "node:crypto";
import { isIP } from "node:net";

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const DAY_MS = 24 * 3_600_000;

/** In PEM. Commands trust `authority`, whose own key is not kept. */
export interface ProxyCertificate {
  authority: string;
  cert: string;
  key: string;
}

/**
 * Lets the proxy answer for these hosts, and so add a login to what is sent to them. Their
 * addresses stay as they are, since lockfiles hold them.
 */
export async function issueCertificate(hosts: readonly string[]): Promise<ProxyCertificate> {
  // Slow to load, and most machines never need it.
  const x509 = await import("@peculiar/x509");

  const newKeys = (): Promise<webcrypto.CryptoKeyPair> =>
    webcrypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
  const [signer, own] = await Promise.all([newKeys(), newKeys()]);
  // Through a proxy, some clients check the certificate of an IP address against this name.
  const names = new Set([...hosts, "localhost"]);
  const common = {
    signingAlgorithm: ALGORITHM,
    notBefore: new Date(Date.now() - DAY_MS),
    notAfter: new Date(Date.now() + 3650 * DAY_MS),
  };

  const authority = await x509.X509CertificateGenerator.createSelfSigned({
    ...common,
    name: `CN=Forge ${randomUUID()}`,
    keys: signer,
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
      await x509.SubjectKeyIdentifierExtension.create(signer.publicKey),
    ],
  });
  const certificate = await x509.X509CertificateGenerator.create({
    ...common,
    subject: "CN=Forge's proxy",
    issuer: authority.subject,
    publicKey: own.publicKey,
    signingKey: signer.privateKey,
    extensions: [
      new x509.SubjectAlternativeNameExtension(
        [...names].map((value) => ({ type: isIP(value) ? "ip" : "dns", value })),
      ),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      await x509.AuthorityKeyIdentifierExtension.create(signer.publicKey),
    ],
  });

  return {
    authority: authority.toString("pem"),
    cert: certificate.toString("pem"),
    key: KeyObject.from(own.privateKey).export({ type: "pkcs8", format: "pem" }).toString(),
  };
}
