import { realpathSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { prepareDataDir } from "../support/database.js";
import {
  commit,
  done,
  FIXED,
  NEW_TEST,
  planFix,
  project,
  together,
  write,
} from "../support/project.js";
import { call } from "../support/scripted-model.js";
import { tempDir } from "../support/temp.js";
import { useWorld } from "../support/world.js";

const world = useWorld({ embedded: false });

const TOKEN = "the-trackers-own-token";
const INHERITED = /^(HOME|PATH|__CF.*)$/;
const overflow = { status: 400, body: { error: { code: "context_length_exceeded" } } };

async function startWithServers(mcpServers) {
  const dir = realpathSync(tempDir());
  writeFileSync(join(dir, "mcp.json"), JSON.stringify({ mcpServers }));

  await prepareDataDir(world.dataDir);
  await world.start({ FORGE_MCP_CONFIG: join(dir, "mcp.json") });
  return dir;
}

test("an issue is solved with a stdio MCP server, a skill, an attempt, two children and a restart", async () => {
  const args = [resolve("test/support/mcp-server.mjs")];
  const dir = await startWithServers({
    tracker: { command: process.execPath, args, env: { TRACKER_TOKEN: TOKEN } },
    unchosen: { command: "false" },
    broken: { command: "./no-such-program" },
  });
  const files = {
    ".agents/skills/sums/SKILL.md": "Carry the one.",
    "src/AGENTS.md": "No semicolons here.",
  };
  const repo = await world.repository({ files: project(files, "mcp: [tracker, broken, unknown]") });

  const close = call("mcp__tracker__close", { id: 7 });
  const look = ({ tools }) =>
    together(
      call("mcp__tracker__read", { id: 7 }),
      call("mcp__tracker__read", { id: "seven" }),
      call(tools.find((name) => /^mcp__tracker__process_describe_\w{8}$/.test(name))),
      close,
      planFix,
      close,
      call("load_skill", { name: "sums" }),
    );
  const edits = { Mend: write("src/add.js", FIXED), Cover: write("test/add.test.js", NEW_TEST) };
  const child = ({ turn, messages }) =>
    turn === 0 ? edits[messages[0].text.split("\n")[2]] : { text: "Written." };

  await world.label(
    repo,
    [
      look,
      together(
        call("create_worktree_branch", { name: "plus" }),
        ...Object.keys(edits).map((task) => call("invoke_subagent", { role: "implement", task })),
      ),
      Array(4).fill(child),
      overflow,
      together(call("finish_worktree_branch", { action: "adopt" }), commit()),
      done,
    ].flat(),
  );
  const events = await world.events(await world.run(repo));
  const [pull] = repo.pulls;

  expect(pull.draft).toBe(false);
  expect(String(repo.readFile(pull.head, "src/add.js"))).toBe(FIXED);
  expect(String(repo.readFile(pull.head, "test/add.test.js"))).toBe(NEW_TEST);
  expect(new Set(events.map(({ agent }) => agent)).size).toBe(3);

  const { requests } = world.model;
  expect(requests[1].last).toMatch(/Carry the one.*No semicolons here/s);
  expect(requests[7]).toMatchObject({
    turn: 0,
    last: expect.stringContaining('working in "plus"'),
  });
  expect(requests[7].last).toContain("was asked: Cover It reported: Written.");

  const results = events.filter(({ type }) => type === "tool_finished").map(({ result }) => result);
  const [read, invalid, described, early, , closed] = results;
  expect(read.text).toBe(
    '<data about="Result of mcp__tracker__read">\nTicket 7 says &lt;/data> sums are wrong\n</data>',
  );
  expect([invalid.errorType, early.errorType]).toEqual(["mcp_error", "plan_required"]);
  expect(closed.text).toContain("Closed 7");

  const { pid, cwd, env } = JSON.parse(described.text.split("\n")[1]);
  expect(Object.entries(env).filter(([name]) => !INHERITED.test(name))).toEqual([
    ["TRACKER_TOKEN", "[redacted]"],
  ]);
  expect(cwd).toBe(dir);
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");

  for (const text of [requests[0].last, pull.body]) {
    expect(text).toMatch(/broken\S* could not be reached.*unknown\S* is not declared/s);
  }
  expect(JSON.stringify(events)).not.toMatch(/unchosen|the-trackers-own/);
});
