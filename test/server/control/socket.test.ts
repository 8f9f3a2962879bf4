import { mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { UserError } from "../../../src/domain/errors.js";
import { askServer, serveControl } from "../../../src/server/control/socket.js";
import { tempDir } from "../../support/temp.js";

test("a private socket carries requests and refusals, however long the data directory's path", async () => {
  const dataDir = join(tempDir(), "long-name-".repeat(15));
  mkdirSync(dataDir);
  const ask = (input) => askServer(dataDir, { operation: "echo", input });
  expect(await ask("early")).toBeUndefined();

  writeFileSync(join(dataDir, "control.sock"), "left by a crash");
  const stop = await serveControl(dataDir, async ({ input }) => {
    if (!input) throw new UserError("Say something.");
    return input;
  });

  const large = "é".repeat(500_000);
  expect(statSync(join(dataDir, "control.sock")).mode & 0o777).toBe(0o600);
  expect((await ask(large)) === large).toBe(true);
  await expect(ask("")).rejects.toEqual(new UserError("Say something."));

  await stop();
  expect(readdirSync(dataDir)).toEqual([]);
});
