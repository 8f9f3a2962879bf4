import { isUtf8 } from "node:buffer";

/**
 * Reads a file as an editor saved it: UTF-8 with or without a byte order mark, UTF-16 with one,
 * or else Windows-1252. Every line ends in LF.
 */
export function decodeText(bytes: Buffer): string {
  const decoder = new TextDecoder(encodingOf(bytes));

  // Unless it is streaming, Node 20 reads Windows-1252 as Latin-1, and loses quotes and dashes.
  const text = decoder.decode(bytes, { stream: true }) + decoder.decode();
  return text.replace(/\r\n?/g, "\n");
}

function encodingOf(bytes: Buffer): string {
  const start = bytes.toString("hex", 0, 3);

  if (start.startsWith("fffe")) return "utf-16le";
  if (start.startsWith("feff")) return "utf-16be";
  return start === "efbbbf" || isUtf8(bytes) ? "utf-8" : "windows-1252";
}
