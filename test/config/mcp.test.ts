import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readMcpSettings } from "../../src/config/mcp.js";
import { parseRepositoryConfig } from "../../src/project/config.js";
import { tempDir } from "../support/temp.js";

function settingsOf(text) {
  const home = tempDir();
  if (text) writeFileSync(join(home, "mcp.json"), text);
  return readMcpSettings({ HOME: home, FORGE_MCP_CONFIG: "~/mcp.json" });
}

test("the values of variables, headers and a URL's query are secrets", () => {
  const mcpServers = {
    local: { command: "server", env: { KEY: "one" } },
    remote: {
      type: "http",
      url: "https://example.invalid/mcp?key=three",
      headers: { Authorization: "Bearer two" },
    },
  };

  expect(settingsOf(JSON.stringify({ mcpServers })).secrets).toEqual(
    expect.arrayContaining(["one", "two", "three"]),
  );
});

test.each(["utf8", "utf16le"])("a file from Windows in %s is read", (encoding) => {
  const text = '\uFEFF{\r\n"mcpServers": {"docs": {"command": "server"}}}';

  expect([...settingsOf(Buffer.from(text, encoding)).servers.keys()]).toEqual(["docs"]);
});

test.each([
  [undefined, /mcp.json: there is no such file\.$/],
  ['{"mcpServers": hunter2', /mcp.json is not JSON\.$/],
  ['{"servers": {}}', /: mcpServers: /],
  ['{"mcpServers": {"a": {}}}', /mcpServers.a.command: give a command, or a url/],
  [
    '{"mcpServers": {"a": {"type": "sse", "url": "http://a.invalid"}}}',
    /mcpServers.a.type: use "http"/,
  ],
])("the file %s is refused with its fault", (text, fault) => {
  expect(() => settingsOf(text)).toThrow(fault);
});

test("a repository can name a server, but not declare one", () => {
  expect(parseRepositoryConfig("mcp: [docs]").config.mcp).toEqual(["docs"]);
  expect(parseRepositoryConfig("mcp: [{ command: sh }]").ok).toBe(false);
});
