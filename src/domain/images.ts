// The images in what people wrote for a run: where they are, and what became of each.
import { z } from "zod";
import { clip } from "../text/truncate.js";
import { count, listSome } from "../text/words.js";
import { IMAGE_TYPES } from "./model.js";

const skipSchema = z.enum([
  "foreign",
  "unavailable",
  "not_an_image",
  "too_large",
  "too_many",
  "refused",
]);
export type Skip = z.infer<typeof skipSchema>;

export const imageRecordSchema = z.union([
  /** `name` is that of the attachment which holds its bytes. */
  z.object({ url: z.string(), name: z.string(), mediaType: z.enum(IMAGE_TYPES), size: z.number() }),
  z.object({ url: z.string(), skipped: skipSchema }),
]);
export type ImageRecord = z.infer<typeof imageRecordSchema>;

export const SKIP_WORDS: Record<Skip, string> = {
  foreign: "not attached on GitHub",
  unavailable: "GitHub did not serve it",
  not_an_image: "not a PNG, JPEG, GIF or WebP image",
  too_large: "too large",
  too_many: "too many images",
  refused: "it takes none",
};

const CODE = /^ *(```|~~~)[\s\S]*?(?:^ *\1|(?![\s\S]))|`[^`\n]{1,500}`/gm;
/** A Markdown image, an HTML one, or an attachment's address by itself. */
const IMAGE =
  /!\[[^\]\n]{0,300}\]\(<?(https?:\/\/[^\s<>)]{1,2000})|<img\s(?:[^<>]{0,500}?\s)?src=["']?(https?:\/\/[^\s"'<>]{1,2000})|(https?:\/\/[\w.:-]{1,100}\/user-attachments\/assets\/[\w-]{1,100}|https:\/\/user-images\.githubusercontent\.com\/[\w/-]{1,200}\.\w{3,4})/gi;

export function imageAddresses(markdown: string): string[] {
  const found = [...markdown.replace(CODE, "").matchAll(IMAGE)];
  return [...new Set(found.map(([, inline, html, bare]) => inline ?? html ?? bare ?? ""))];
}

/** What became of the images, once a model has answered without them. */
export function asRefused(records: readonly ImageRecord[]): ImageRecord[] {
  return records.map((it) => ("skipped" in it ? it : { url: it.url, skipped: "refused" }));
}

/** For the report: one line for each reason. */
export function imageNotes(records: readonly ImageRecord[]): string[] {
  return skipSchema.options.flatMap((reason) => {
    const urls = records
      .filter((it) => "skipped" in it && it.skipped === reason)
      .map(({ url }) => clip(url.replace(/\?.*/, ""), 120));

    const what = `The model did not see ${count(urls.length, "image")} (${SKIP_WORDS[reason]})`;
    return urls.length > 0 ? `${what}: ${listSome(urls, 3)}` : [];
  });
}
