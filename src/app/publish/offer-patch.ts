// Work that is not pushed reaches a maintainer as a patch in comments. A patch with one byte changed
// is worse than none, so it is shown as it is, or packed where a comment would change it.
import { gzipSync } from "node:zlib";
import { paragraphs } from "../../text/words.js";
import { COMMENT_ROOM } from "../report/notices.js";
import { folded } from "../report/sections.js";

const LONGEST_PLAIN = 40_000;
const PART_LENGTH = 50_000;
/** GitHub lets an App write 80 comments a minute. */
const MOST_PARTS = 20;

/** What a comment loses or hides, and what Forge would take for its own marker. */
const UNFIT_FOR_PLAIN =
  /(?![\t\n])[\p{Cc}\p{Bidi_Control}\p{Surrogate}\u2028\u2029\uFEFF\u{E0000}-\u{E007F}]|`{33}|<!-- forge:/u;

export interface SavedPatch {
  runId: string;
  patch: string;
}

type Redact = (text: string) => string;

/** `notice` is Markdown, and begins the first. */
export function commentsFor(
  notice: string,
  { runId, patch }: SavedPatch,
  redact: Redact,
): string[] {
  const elsewhere = (why: string): string[] => [
    paragraphs(notice, `${why} The operator can download it from \`/api/runs/${runId}/patch\`.`),
  ];
  if (patch === "") return [notice];

  // The other lines are in the repository already. Packing must not carry a new secret past redaction.
  const added = (patch.match(/(?<=^\+).*/gm) ?? []).join("\n");
  if (redact(added) !== added) return elsewhere("The patch holds a secret, so it is not shown.");

  const isPlain =
    patch.length <= LONGEST_PLAIN && !UNFIT_FOR_PLAIN.test(patch) && redact(patch) === patch;
  const blocks = isPlain ? [folded("The patch", plainBlock(patch))] : packedBlocks(patch);
  if (blocks.length > MOST_PARTS) return elsewhere("The patch is too large for comments.");

  const [first = "", ...rest] = blocks;
  const together = paragraphs(notice, first);
  return together.length <= COMMENT_ROOM ? [together, ...rest] : [notice, ...blocks];
}

/** GitHub acts on nothing in a comment's code block, and this one cannot be closed from inside. */
function plainBlock(patch: string): string {
  const longest = (patch.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);

  return `${fence}diff\n${patch}${fence}`;
}

function packedBlocks(patch: string): string[] {
  const packed = gzipSync(patch).toString("base64");
  const count = Math.ceil(packed.length / PART_LENGTH);
  const what = count > 1 ? `all ${count} parts, in order,` : "this";
  const how = `Save ${what} as \`forge.txt\`, and run \`base64 -d < forge.txt | gunzip | git apply\`.`;

  return Array.from({ length: count }, (_, place) => {
    const part = packed.slice(place * PART_LENGTH, (place + 1) * PART_LENGTH);
    const title =
      count > 1 ? `The patch, packed: part ${place + 1} of ${count}` : "The patch, packed";

    return folded(title, paragraphs(how, `\`\`\`text\n${part.replace(/.{1,100}/g, "$&\n")}\`\`\``));
  });
}
