import { expect, test } from "vitest";
import { discussionBlocks } from "../../src/app/intake/discussion.js";
import { findWriters } from "../../src/github/repository.js";

test("of 900 commenters, only those whose comments can be used cost a call", async () => {
  const asked = [];
  async function getCollaboratorPermissionLevel({ username }) {
    asked.push(username);
    return { data: { permission: username.startsWith("writer") ? "write" : "read" } };
  }
  const client = { at: {}, octokit: { rest: { repos: { getCollaboratorPermissionLevel } } } };

  const comments = Array.from({ length: 900 }, (_, at) => ({ author: `u${at}`, body: "+1" }));
  comments[1].author = "writer-early";
  comments[400] = { author: "writer-member", insider: true, body: "Do it so." };
  comments[500].insider = true;
  comments[890].author = "writer-late";

  const writers = await findWriters(client, comments);
  expect([...writers].toSorted()).toEqual(["writer-early", "writer-late", "writer-member"]);
  expect(asked).toHaveLength(33);

  const trusted = comments.map((it) => ({ ...it, trusted: writers.has(it.author) }));
  const blocks = discussionBlocks(trusted, 60_000);
  const shown = blocks.slice(0, -1).map(({ label }) => label.split(" ")[2]);
  expect(asked).toEqual(expect.arrayContaining(shown));
  expect(blocks.at(-1).text).toContain("Comments left out: 872");
});
