import { formatOf, purposeOf } from "../../src/repomap/purpose.js";
import { createReader } from "../../src/repomap/reader.js";
import { countTerms, wordsOf } from "../../src/repomap/terms.js";

const read = createReader();

/** The map of `{ path: text }`, parsed on this thread. `past` is `[subject, ...paths]`, newest first. */
export async function mapOf(texts, past = []) {
  const files = [];
  for (const [path, text] of Object.entries(texts)) {
    const purpose = purposeOf(path);
    const format = formatOf(path, purpose);
    files.push({
      path,
      oid: "",
      purpose,
      format,
      facts: format && (await read(format, Buffer.from(text))),
    });
  }

  const commits = past.map(([subject, ...paths]) => ({
    subject: countTerms(wordsOf(subject)),
    paths,
  }));
  return { files, past: commits, unread: 0 };
}
