import { decode } from "whatwg-encoding";

/** Stands in the text for each byte that its encoding does not allow. */
export const UNREADABLE = "\uFFFD";

export const SAVE_AS_UTF8 = "The file is not saved as UTF-8. Save it so, and try again.";

/** Reads UTF-8, or what a byte order mark names. Every line ends in LF. */
export function decodeText(bytes: Buffer): string {
  return decode(bytes, "UTF-8").replace(/\r\n?/g, "\n");
}
