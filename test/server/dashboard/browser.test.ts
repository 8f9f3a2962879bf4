// The dashboard of a real Forge process, in real Chromium.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { browserTest, openPage } from "../../support/browser.js";
import { ADMIN_TOKEN, runForge } from "../../support/forge-process.js";
import { commit, done, FIXED, fix, plan, shell, together } from "../../support/project.js";
import { notices, pause, statuses, until, useWorld } from "../../support/world.js";

const HOSTILE = `<img src=x onerror="alert(1)"></pre><script>alert(2)</script>`;

const world = useWorld({ env: { FORGE_PUBLIC_URL: "http://forge.test" } });

browserTest("an operator signs in, watches, stops and retries a run, by keyboard", async () => {
  const { page, problems } = await openPage({ viewport: { width: 375, height: 700 } });
  const shows = (text) => page.getByText(text, { exact: true }).first().waitFor();

  async function activate(label) {
    await until(`the Tab key to reach ${label}`, async () => {
      await page.keyboard.press("Tab");
      return (await page.evaluate("document.activeElement.textContent")).trim() === label;
    });
    await page.keyboard.press("Enter");
  }

  const repo = await world.repository();
  const [first, second] = [pause(), pause()];
  const issue = await world.label(repo, [first.step, second.step], { title: HOSTILE });
  await first.reached;
  const [run] = await world.runs(repo);
  expect(statuses(repo, issue.number)[0].body).toContain(`(http://forge.test/runs/${run.id})`);

  // The link survives signing in.
  await page.goto(`${world.forge.url}/runs/${run.id}/timeline`);
  await page.locator("input:focus").waitFor();
  await page.keyboard.type(`${ADMIN_TOKEN}\n`);
  await shows("thinking");
  expect(await page.locator("h1").textContent()).toBe(run.goal);
  expect(run.goal).toContain("<img");

  // The page follows the run, and leaves an opened row open and in focus.
  const briefing = page.locator("summary", { hasText: "Briefed" });
  await briefing.press("Enter");
  first.release({ text: HOSTILE, calls: [{ name: "list_files", arguments: {} }] });
  await shows("list_files");
  await shows(HOSTILE);
  expect(await page.locator("details[open] > summary:focus").textContent()).toContain("Briefed");
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(375);

  await second.reached;
  await activate("Stop");
  await shows("Stopped");
  expect(notices(repo, issue.number)[0]).toContain("Stopped by the operator.");

  world.script(fix);
  await activate("Retry");
  await shows("See the newest runs.");
  const retried = await world.run(repo, 2);
  await activate("See the newest runs.");
  await shows("Verified");

  await page.goto(`${world.forge.url}/runs/${retried.id}/diff`);
  expect(await page.locator(".added").first().textContent()).toContain("a + b");
  expect((await world.forge.request(`/runs/${run.id}/retry`, { method: "POST" })).status).toBe(409);

  await repo.merge(repo.pulls[0].number);
  await until("the merge to count", async () =>
    (await (await world.forge.request("/results")).text()).includes("1 of 1"),
  );
  await activate("Results");
  await shows("100%");
  await activate("Sign out");
  await shows("Admin token");
  expect(problems).toEqual([]);

  expect(await (await world.forge.request("/metrics")).text()).toContain('outcome="published"} 1');

  const trace = join(world.dir, "trace.jsonl");
  await runForge(["runs", retried.id, "--trace", trace], { cwd: world.dir, env: world.env });
  const lines = readFileSync(trace, "utf8").trimEnd().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toEqual(await world.events(retried));
});

browserTest(
  "a person's merged pull request, and a commit too large to store, show rightly",
  async () => {
    const extraHTTPHeaders = { authorization: `Bearer ${ADMIN_TOKEN}` };
    const { page } = await openPage({ baseURL: world.forge.url, extraHTTPHeaders });
    const repo = await world.repository();

    const paths = ["a.txt", "b.txt", "c.txt"];
    const fill = shell(
      `for f in ${paths.join(" ")}; do seq -f "line %g of the long file $f" 3000 > $f; done`,
    );
    await world.label(repo, [together(plan(paths), fill, commit()), done]);
    await page.goto(`/runs/${(await world.run(repo)).id}/diff`);
    expect(await page.locator(".file summary").allInnerTexts()).toEqual(
      paths.map((path) => `${path}\ncut\n+3000\n−0`),
    );

    const { number } = await repo.openPull({ files: { "src/add.js": FIXED } });
    await repo.comment(number, "/forge verify");
    const verification = await world.run(repo, 2);
    await repo.merge(number);
    await world.dispatched(repo, number);
    await page.goto(`/runs/${verification.id}`);

    const { title } = repo.checkRuns.at(-1).output;
    expect(await page.locator(".verdict h2").innerText()).toBe(title);
    expect(await page.locator(".verdict").innerText()).toContain(`#${number} was merged`);
  },
);
