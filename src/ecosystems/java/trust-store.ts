import { createHash } from "node:crypto";

const MAGIC = 0xfeedfeed;
const FORMAT_VERSION = 2;
const TRUSTED_CERTIFICATE = 2;

/** Java's default. A trust store holds no secret: the password only seeds its checksum. */
const PASSWORD = "changeit";

/** A PEM bundle as a JKS file, because Java reads no PEM and `keytool` takes a process for each. */
export function javaTrustStore(bundle: string): Buffer {
  const entries = [...bundle.matchAll(/-----BEGIN CERTIFICATE-----([^-]+)/g)].map(
    ([, base64 = ""], index) => {
      const der = Buffer.from(base64, "base64");
      const [alias, date] = [text(`ca-${index}`), Buffer.alloc(8)];
      const head = [int(TRUSTED_CERTIFICATE), alias, date, text("X.509"), int(der.length)];
      return Buffer.concat([...head, der]);
    },
  );
  const body = Buffer.concat([int(MAGIC), int(FORMAT_VERSION), int(entries.length), ...entries]);

  // The phrase is part of the format.
  const checksum = createHash("sha1")
    .update(Buffer.from(PASSWORD, "utf16le").swap16())
    .update("Mighty Aphrodite")
    .update(body);
  return Buffer.concat([body, checksum.digest()]);
}

function int(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function text(ascii: string): Buffer {
  return Buffer.concat([int(ascii.length).subarray(2), Buffer.from(ascii)]);
}
