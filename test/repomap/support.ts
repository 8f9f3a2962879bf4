import { createReader } from "../../src/repomap/reader.js";
import { formatOf, roleOf } from "../../src/repomap/roles.js";
import { countTerms, wordsOf } from "../../src/repomap/terms.js";

const read = createReader();

/** The map of `{ path: text }`, parsed on this thread. `past` is `[subject, ...paths]`, newest first. */
export async function mapOf(texts, past = []) {
  const files = [];
  for (const [path, text] of Object.entries(texts)) {
    const role = roleOf(path);
    const format = formatOf(path, role);
    files.push({
      path,
      oid: "",
      role,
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
