import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { storeImages, withImages } from "../../../src/app/attempt/images.js";
import { imageAddresses, imageNotes } from "../../../src/domain/images.js";
import { createRecorder } from "../../../src/domain/recorder.js";
import { foldEvents } from "../../../src/domain/run-fold.js";
import { startRun } from "../../../src/engine/session/start.js";
import { isAttachment } from "../../../src/github/attachments.js";
import { connect } from "../../../src/github/transport.js";
import { createFileLog } from "../../../src/store/log/file-log.js";

const GIF = Buffer.from("GIF89a pixels");

async function serve(answer) {
  const paths = [];
  const server = createServer((request, response) => {
    paths.push(request.url);
    answer(request.url.split("/").at(-1), response);
  }).listen(0, "127.0.0.1");

  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, paths };
}

async function stored(webUrl, urls) {
  const log = createFileLog();
  const task = { kind: "issue", goal: "See", context: [], criteria: [], feedback: [] };
  const start = { commit: "c", tree: "t", rulesCommit: "c" };
  const recorder = createRecorder(log, await startRun(log, undefined, task, start));
  const eyes = {
    client: {
      octokit: connect(webUrl, { header: async () => "" }),
      at: { owner: "o", repo: "r" },
      repository: { webUrl },
      redact: (text) => text,
    },
    recorder,
    model: { contextTokens: 200_000 },
    signal: new AbortController().signal,
    run: { subject: 1 },
  };

  await storeImages(
    eyes,
    urls.map((url) => `![](${url})`),
  );
  return { images: recorder.state.images, log };
}

test("images are found in Markdown, in HTML and bare, once each, and not in code", () => {
  const bare = "https://h.test/user-attachments/assets/1";
  const text = `![a](https://h.test/a "T") <img alt="x" src='https://h.test/b'> ${bare}. ![](${bare})
[link](https://h.test/c) \`![](https://h.test/d)\`\n\`\`\`\n![](https://h.test/e)\n\`\`\``;

  expect(imageAddresses(text)).toEqual(["https://h.test/a", "https://h.test/b", bare]);
});

test.each([
  ["https://github.com/user-attachments/assets/1", true],
  ["https://github.com/o/r/assets/12/34", true],
  ["https://user-images.githubusercontent.com/1/a.png", true],
  ["http://user-images.githubusercontent.com/1/a.png", false],
  ["https://github.com/user-attachments/assets/../../settings", false],
  ["https://github.com.example.test/user-attachments/assets/1", false],
  ["https://name@github.com/user-attachments/assets/1", false],
  ["https://raw.githubusercontent.com/o/r/main/a.png", false],
  ["https://[", false],
])("%s is an attachment of github.com: %s", (address, expected) => {
  expect(isAttachment(address, "https://github.com/o/r")).toBe(expected);
});

test("only GitHub's host is asked, and what it serves is judged by its bytes", async () => {
  const other = await serve((_, response) => response.end(GIF));
  const elsewhere = `${other.url}/user-attachments/assets/a`;
  const github = await serve((name, response) => {
    const location = { away: elsewhere, loop: "loop", moved: "gif" }[name];
    if (location) return response.writeHead(302, { location }).end();

    const bytes = { gif: GIF, page: "<html>", huge: Buffer.concat([GIF, Buffer.alloc(4e6)]) }[name];
    response.writeHead(bytes ? 200 : 404, { "content-type": "image/png" }).end(bytes);
  });
  const urls = ["moved", "page", "huge", "gone", "loop", "away"].map(
    (name) => `${github.url}/user-attachments/assets/${name}`,
  );

  const { images } = await stored(github.url, [...urls, elsewhere]);

  expect(images.map((it) => it.mediaType ?? it.skipped)).toEqual([
    "image/gif",
    "not_an_image",
    "too_large",
    "unavailable",
    "unavailable",
    "unavailable",
    "foreign",
  ]);
  expect(other.paths).toEqual([]);
  expect(imageNotes(images)).toContain(
    `The model did not see 1 image (not attached on GitHub): ${elsewhere}`,
  );
});

test("no more than ten images are fetched", async () => {
  const github = await serve((_, response) => response.end(GIF));
  const urls = Array.from({ length: 12 }, (_, at) => `${github.url}/user-attachments/assets/${at}`);

  const { images } = await stored(github.url, urls);

  expect(github.paths).toHaveLength(10);
  expect(imageNotes(images)).toEqual([expect.stringContaining("2 images (too many images)")]);
});

test("from the log alone, an image joins the first message that names it", async () => {
  const github = await serve((name, response) =>
    response.writeHead(name === "gif" ? 200 : 404).end(GIF),
  );
  const [gif, page] = ["gif", "page"].map((it) => `${github.url}/user-attachments/assets/${it}`);
  const { log } = await stored(github.url, [gif, page]);

  const resumed = createRecorder(log, foldEvents(await log.read()));
  const model = withImages({ complete: async ({ messages }) => messages }, resumed);
  const messages = ["Hello", `See ${gif} ${page}`, gif].map((text) => ({ role: "user", text }));
  const [before, named, again] = await model.complete({ messages });

  expect(named.images).toEqual([{ mediaType: "image/gif", bytes: GIF }]);
  expect(named.text).toContain(`You cannot see ${page}: GitHub did not serve it`);
  expect([before, again]).toEqual([messages[0], messages[2]]);
});
