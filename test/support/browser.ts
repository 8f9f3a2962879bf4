import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { afterAll, onTestFinished } from "vitest";
import { testNeeding } from "./machine.js";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((dir) => ["chromium", "chromium-browser"].map((name) => join(dir, name)))
  .find((path) => existsSync(path));

/** Without these, Chromium calls its maker's hosts when it starts. */
const QUIET_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
];

export const browserTest = testNeeding("Chromium on the PATH", Boolean(executablePath));

/** One headless Chromium for all tests of the file that imports this. */
let launching: Promise<import("playwright-core").Browser> | undefined;
afterAll(async () => (await launching)?.close());

/**
 * A page with cookies and a history of its own, which is closed when the current `browserTest` ends.
 * `problems` collects the page's errors, dialogs and breaches of its content security policy.
 */
export async function openPage(options = {}) {
  const { chromium } = await import("playwright-core");
  launching ??= chromium.launch({ executablePath, args: QUIET_FLAGS });

  const page = await (await launching).newPage(options);
  onTestFinished(() => page.close());

  const problems = [];
  page.setDefaultTimeout(90_000);

  page.on("pageerror", (error) => problems.push(error.message));
  page.on("dialog", (dialog) => {
    problems.push(`A dialog opened: ${dialog.message()}`);
    void dialog.dismiss();
  });
  page.on("console", (message) => {
    if (/Content.Security.Policy/i.test(message.text())) problems.push(message.text());
  });

  return { page, problems };
}
