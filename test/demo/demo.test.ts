import { readdirSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { hasBubblewrap } from "../support/machine.js";
import { tempDir } from "../support/temp.js";

async function runDemo(env = {}) {
  const { PATH, FORGE_TEST_BIN } = process.env;
  const TMPDIR = tempDir();

  const { exitCode, all } = await execa(process.execPath, ["--import", "tsx", "demo/main.ts"], {
    env: { PATH, FORGE_TEST_BIN, TMPDIR, ...env },
    extendEnv: false,
    reject: false,
    all: true,
  });

  const leftBehind = readdirSync(TMPDIR).filter((name) => name.startsWith("forge"));
  return { exitCode, output: all, leftBehind };
}

test("the demo goes from a label to resolved threads, says what is real, and cleans up", async () => {
  const { exitCode, output, leftBehind } = await runDemo();

  expect(exitCode, output).toBe(0);
  expect(output).toContain("The model is scripted.");
  expect(output).toContain("GitHub is a local stand-in.");
  expect(output).toContain(hasBubblewrap ? "in a bubblewrap sandbox" : "with no sandbox");

  expect(output).toContain("Pull request #2: Make the shares of a bill add up");
  expect(output).toMatch(/C1 +The shares add up.*\n.*proven by `odd cents go to the first/);
  expect(output).toMatch(/C2 +Splitting between nobody.*\n.*proven by `a bill cannot be split/);
  expect(output).toContain("▸ Checks that Forge ran (folded)");
  expect(output).not.toContain("ERR_ASSERTION");
  expect(output).toContain("-  const share = Math.round(total / people);");
  expect(output).not.toContain("<!--");

  expect(output).toMatch(/\+ .*throw new BillError/);
  expect(output.match(/\(resolved\)/g)).toHaveLength(2);
  expect(output).toMatch(/is red\..*Reproduced: .*is green\..*CI is green/s);

  expect(output).toContain("Forge learnt from this review");
  expect(output).toContain("breaks lesson L1");
  expect(output).toMatch(/\+ .*throw new BillError\("A total must be whole cents/);

  expect(output).toMatch(/no tip leaves the total.*\n.*passes either way/);
  expect(output).toMatch(/On src\/tip.js, line 5.*This line breaks lesson L1/s);
  expect(leftBehind).toEqual([]);
}, 300_000);

test("the demo refuses to run a real model without bubblewrap", async () => {
  const { exitCode, output } = await runDemo({
    PATH: tempDir(),
    FORGE_MODEL: "some-model",
    FORGE_SANDBOX: "none",
  });

  expect(exitCode).toBe(1);
  expect(output).toContain("The model is some-model");
  expect(output).toContain("never runs a real model's commands unconfined");
});
