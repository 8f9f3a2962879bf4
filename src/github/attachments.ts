// Images that people attach on GitHub. No request for one carries a credential.
import type { Skip } from "../domain/images.js";
import type { Image } from "../domain/model.js";
import type { RepositoryClient } from "./app.js";
import { proxiedFetch } from "./proxy.js";
import { unless } from "./transport.js";

/** In base64 this is 5 MB, the least that a model API allows. */
const MOST_BYTES = 3_750_000;
const MOST_REDIRECTS = 3;
const DEADLINE_MS = 20_000;

/** By their whole names: anyone can own a bucket with a name like the last. */
const PUBLIC_HOSTS = [
  "user-images.githubusercontent.com",
  "private-user-images.githubusercontent.com",
  "github-production-user-asset-6210df.s3.amazonaws.com",
];
const ATTACHMENT_PATH = /^\/(?:user-attachments\/assets|storage\/user|[^/]+\/[^/]+\/assets\/\d+)\//;

/** Matched against the first bytes, as Latin-1. */
const SIGNATURES: [Image["mediaType"], RegExp][] = [
  ["image/png", /^\x89PNG\r\n/],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/gif", /^GIF8[79]a/],
  ["image/webp", /^RIFF.{4}WEBP/s],
];

/** Whether the GitHub at `webUrl` keeps attachments at this address. */
export function isAttachment(address: string, webUrl: string): boolean {
  if (!URL.canParse(address)) return false;

  const [url, web] = [new URL(address), new URL(webUrl)];
  if (url.username || url.password) return false;
  if (url.origin === web.origin) return ATTACHMENT_PATH.test(url.pathname);

  const hosts = web.host === "github.com" ? PUBLIC_HOSTS : [`media.${web.host}`];
  return url.protocol === "https:" && hosts.includes(url.host);
}

/** Each redirect is checked before it is followed. */
export async function downloadImage(
  address: string,
  webUrl: string,
  stop: AbortSignal,
): Promise<Image | Skip> {
  if (!isAttachment(address, webUrl)) return "foreign";

  const clock = new AbortController();
  const timer = setTimeout(() => clock.abort(), DEADLINE_MS);
  const signal = AbortSignal.any([stop, clock.signal]);

  try {
    let url = address;
    for (let hop = 0; hop <= MOST_REDIRECTS && isAttachment(url, webUrl); hop++) {
      const response = await (proxiedFetch(url) ?? fetch)(url, { redirect: "manual", signal });
      if (response.ok && response.body) return await readImage(response.body);

      await response.body?.cancel();
      const location = response.headers.get("location");
      if (!location) break;
      url = new URL(location, url).href;
    }
    return "unavailable";
  } catch {
    stop.throwIfAborted();
    return "unavailable";
  } finally {
    clearTimeout(timer);
  }
}

/** Neither the type nor the length that the server states is believed. */
async function readImage(body: AsyncIterable<Uint8Array>): Promise<Image | Skip> {
  const chunks: Uint8Array[] = [];
  let size = 0;

  for await (const chunk of body) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MOST_BYTES) break;
  }

  const bytes = Buffer.concat(chunks);
  const start = bytes.toString("latin1", 0, 12);
  const [mediaType] = SIGNATURES.find(([, signature]) => signature.test(start)) ?? [];
  if (!mediaType) return "not_an_image";

  return size > MOST_BYTES ? "too_large" : { mediaType, bytes };
}

/**
 * A private repository's attachments open only at the signed addresses in the HTML that GitHub
 * renders. These are those of an issue or pull request. They last minutes, and are never stored.
 */
export async function signedAddresses(
  { octokit, at }: RepositoryClient,
  number: number,
): Promise<string[]> {
  const { issues, pulls } = octokit.rest;
  const asHtml = { ...at, mediaType: { format: "full" } };
  const item = await unless([404, 410], issues.get({ ...asHtml, issue_number: number }));
  if (!item) return [];

  const paged = { ...asHtml, per_page: 100 };
  const texts: { body_html?: string | undefined }[] = [
    item.data,
    ...(await octokit.paginate(issues.listComments, { ...paged, issue_number: number })),
  ];
  if (item.data.pull_request) {
    const pull = { ...paged, pull_number: number };
    texts.push(...(await octokit.paginate(pulls.listReviews, pull)));
    texts.push(...(await octokit.paginate(pulls.listReviewComments, pull)));
  }

  return texts
    .flatMap(({ body_html = "" }) => [...body_html.matchAll(/<img [^<>]*?(?<=\s)src="([^"]+)"/g)])
    .map(([, address = ""]) => address.replaceAll("&amp;", "&"));
}

/** The two are paired by the attachment's id, since their order can differ. */
export function signedTwin(address: string, signed: readonly string[]): string | undefined {
  const id = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i.exec(address)?.[0];
  return signed.find((it) => id && it !== address && it.replace(/\?.*/, "").includes(id));
}
