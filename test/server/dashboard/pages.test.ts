// The dashboard's routes in real Chromium, over one seeded store and with no worker.
import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { eq } from "drizzle-orm";
import { expect, onTestFinished, vi } from "vitest";
import { assessOutcome } from "../../../src/app/report/assessment.js";
import { oneLine } from "../../../src/app/report/headline.js";
import { issueCertificate } from "../../../src/sandbox/certificate.js";
import { listen } from "../../../src/server/listen.js";
import { addLesson, listLessons } from "../../../src/store/queries/lessons.js";
import { recordPullRequest } from "../../../src/store/queries/pull-requests.js";
import { tallyClosedPull } from "../../../src/store/queries/tallies.js";
import { runs } from "../../../src/store/schema/tables.js";
import { cutDiff } from "../../../src/text/diff-files.js";
import { keepEnds } from "../../../src/text/truncate.js";
import { bothDatabases } from "../../store/stores.js";
import { browserTest, openPage } from "../../support/browser.js";
import {
  criterionOf,
  dashboard,
  evidenceOf,
  HOSTILE,
  outcomeOf,
  seedRun,
  step,
  TOKEN,
} from "./seed.js";

const { embedded } = bothDatabases();

const LESSON = { kind: "testing", text: "First.", paths: [], author: "a", date: "2026-01-02" };
const PROVEN = { criteria: ["C1"], verdict: "proven", tests: ["adds"] };

const inRepository = (name) => ({ repository: `acme/${name}`, repositoryId: name });

async function serve(options = {}) {
  const store = await embedded();
  const { app } = dashboard(store, options);
  const { server, url } = await listen({ host: "127.0.0.1", port: 0 }, undefined, app);
  onTestFinished(() => void server.close().closeAllConnections());

  return { store, url };
}

async function visit() {
  const { store, url } = await serve();
  const extraHTTPHeaders = { authorization: `Bearer ${TOKEN}` };
  const { page, problems } = await openPage({ baseURL: url, extraHTTPHeaders });
  onTestFinished(() => expect(problems).toEqual([]));

  const texts = async (selector) =>
    (await page.locator(selector).allInnerTexts()).map((it) => it.replace(/\s+/g, " ").trim());
  async function follow(role, name) {
    await Promise.all([page.waitForEvent("load"), page.getByRole(role, { name }).click()]);
  }
  return { store, page, texts, follow };
}

/** Ends a run with these proofs, as if it had pushed a commit to its branch. */
async function publish(run, evidence, more = {}) {
  const outcome = outcomeOf(evidenceOf(evidence), more);
  await run.append([
    { type: "committed", commit: outcome.work.commits[0] },
    { type: "verification_finished", evidence: outcome.work.evidence },
    { type: "work_finished", outcome },
    { type: "pushed", commit: outcome.work.head, branch: run.branch },
  ]);
  await run.finish("published");
  return outcome;
}

browserTest("the timeline and the bar have true times, and failures are marked", async () => {
  const { store, page, texts } = await visit();
  const run = await seedRun(store);
  const began = Date.now() + 3_600_000;
  const [asks, replies, calls, answers] = step(1, {
    name: "run_command",
    result: { metadata: { exitCode: 1 } },
  });

  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  for (const [ms, event] of [
    [0, asks],
    [1500, replies],
    [1500, calls],
    [1540, answers],
    [2000, { type: "verification_started", commit: "b" }],
    [11_800, { type: "verification_finished", evidence: evidenceOf({ verdict: "failing" }) }],
  ]) {
    vi.setSystemTime(began + ms);
    await run.append([event]);
  }
  vi.useRealTimers();
  await run.finish("draft");
  await store.db
    .update(runs)
    .set({ createdAt: new Date(began - 3000) })
    .where(eq(runs.id, run.id));

  await page.goto(`/runs/${run.id}/timeline`);
  expect(await texts(".timeline mark")).toEqual(["9.8 s"]);
  expect(await texts(".failing .what")).toEqual([
    expect.stringMatching(/^run_command exit 1/),
    expect.stringMatching(/^Checks fail failed/),
  ]);

  expect(await texts(".keys li")).toEqual([
    "Set-up 3.0 s",
    "Model 1.5 s",
    "Tools 0.0 s",
    "Verification 9.8 s",
    "Other 0.5 s",
  ]);
  expect((await texts(".figures dd"))[0]).toBe("14.8 s");
  const widthOf = async (selector) => (await page.locator(selector).boundingBox()).width;
  expect((await widthOf(".bar .verification")) / (await widthOf(".bar"))).toBeCloseTo(9.8 / 14.8);
});

browserTest("a large diff names every file, and says at the top that it is cut", async () => {
  const { store, page, texts } = await visit();
  const paths = ["a.js", "b.js", "c.js"];
  const whole = paths
    .map((it) => `diff --git a/${it} b/${it}\n@@ -0,0 +1,3000 @@\n${`+in ${it}\n`.repeat(3000)}`)
    .join("");

  // The second is how release 0.1 stored it.
  for (const [stored, headings] of [
    [cutDiff(whole, 3000), paths.map((path) => `${path} cut +3000 −0`)],
    [keepEnds(whole, 3000), ["a.js cut", "b.js not shown", "c.js not shown"]],
  ]) {
    const run = await seedRun(store);
    const commit = { sha: "b", tree: "b", message: "Add", paths, risks: [] };
    await run.append(
      [{ type: "committed", commit, diff: "d" }],
      [{ name: "d", bytes: Buffer.from(stored) }],
    );
    await page.goto(`/runs/${run.id}/diff`);

    expect(await texts("#view > :first-child")).toEqual([
      "This diff is cut in 3 of 3 files: a.js, b.js, c.js.",
    ]);
    expect(await texts(".file summary")).toEqual(headings);
    expect(new Set(await texts(".file:first-of-type .added"))).toEqual(new Set(["+in a.js"]));
  }
});

browserTest("the picker, the tabs and the list agree, also after Back", async () => {
  const { store, page, texts, follow } = await visit();
  await (await seedRun(store, { ...inRepository("left"), goal: "Left" })).finish("failed");
  for (const result of ["published", "failed", "unpublished"]) {
    await (await seedRun(store, { ...inRepository("right"), goal: result })).finish(result);
  }
  const picker = page.getByLabel("Repository");

  for (const path of ["/memory", "/results", "/"]) {
    await page.goto(`${path}?repository=acme/left`);
    await picker.selectOption("acme/right");
    await follow("button", "Show");
    await page.goBack();
    expect(await picker.inputValue()).toBe("acme/left");
  }
  expect(await texts(".run a")).toEqual(["Left"]);

  await picker.selectOption("acme/right");
  await follow("link", "Failed");
  expect([await picker.inputValue(), await texts(".run a")]).toEqual([
    "acme/right",
    ["unpublished", "failed"],
  ]);
  await follow("link", "All");
  expect(await texts(".run a")).toEqual(["unpublished", "failed", "published"]);
});

browserTest("a run has its pull request's headline, until it is replaced or merged", async () => {
  const { store, page, texts, follow } = await visit();
  const here = inRepository("rounds");
  const pullLink = () => page.getByRole("link", { name: "Pull request" }).getAttribute("href");
  const finding = { kind: "skipped", message: "A test is skipped.", expected: false };

  const first = await seedRun(store, here);
  const before = await publish(first, { proofs: [PROVEN] }, { weakenings: [finding] });
  await recordPullRequest(store.db, { ...here, number: 2, branch: first.branch, issue: 1 });
  const goal = "Address the feedback on pull request 2: Add up";
  const revise = () => seedRun(store, { ...here, kind: "revise", subject: 2, goal });

  // A round that pushed nothing leaves the verdict standing.
  await (await revise()).finish("failed");
  await page.goto(`/runs/${first.id}`);
  expect(await texts(".verdict.warn > :first-child")).toEqual([oneLine(assessOutcome(before))]);

  const after = await publish(await revise(), { commit: "c".repeat(40), proofs: [PROVEN] });
  await page.reload();
  expect(await texts(".verdict.plain > :first-child")).toEqual([
    expect.stringMatching(/^Replaced\./),
  ]);
  expect(await pullLink()).toBe("http://127.0.0.1/acme/rounds/pull/2");

  await tallyClosedPull(store.db, { ...here, number: 2, merged: true, closedAt: new Date() });
  await follow("link", "the later run");
  expect(await texts("h1, .verdict > :not(.meta)")).toEqual([
    "Add up",
    expect.stringMatching(/^Merged\. #2 was merged/),
    oneLine(assessOutcome(after, [before])),
  ]);
  expect(await texts("#view .note")).toEqual([expect.stringContaining("A test is skipped.")]);
  expect(await pullLink()).toBe("http://127.0.0.1/acme/rounds/pull/2");
});

browserTest("only what is proven, or had nothing to prove, is green", async () => {
  const { store, page, texts } = await visit();

  for (const [verdict, productChanged, tone, headline] of [
    ["proven", true, "good", "Verified. 1 of 1 criterion proven."],
    ["nothing_to_test", false, "good", "Verified."],
    ["passes_either_way", false, "warn", "Nothing is proven. Verified. 0 of 1 criterion proven."],
    ["still_holds", false, "warn", "Nothing is proven. Verified. 1 criterion still holds."],
    ["still_holds", true, "warn", "Nothing is proven. Verified. 1 criterion still holds."],
  ]) {
    const run = await seedRun(store);
    await publish(run, { productChanged, proofs: [{ ...PROVEN, verdict }] });
    await page.goto(`/runs/${run.id}`);
    expect(await texts(`.verdict.${tone} h2`)).toEqual([headline]);
  }

  const half = await seedRun(store);
  await publish(
    half,
    { proofs: [PROVEN] },
    { criteria: [criterionOf("One"), { ...criterionOf("Two"), id: "C2" }] },
  );
  await page.goto(`/runs/${half.id}`);
  expect(await texts(".verdict.warn h2")).toEqual([
    "Verified. 1 of 2 criteria proven; 1 not proven.",
  ]);
});

browserTest("the list has each run's verdict, and only one that is safe is green", async () => {
  const { store, page, texts } = await visit();
  const here = inRepository("verdicts");
  const alarm = { kind: "skipped", message: "A test is skipped.", expected: false };
  const two = [criterionOf("One"), { ...criterionOf("Two"), id: "C2" }];
  let subject = 0;
  const next = (fields) => seedRun(store, { ...here, subject: ++subject, ...fields });

  const proven = await next();
  await publish(proven, { proofs: [PROVEN] });
  await publish(await next(), { proofs: [{ ...PROVEN, verdict: "passes_either_way" }] });
  await publish(await next(), { proofs: [PROVEN] }, { criteria: two });
  await publish(await next(), { proofs: [PROVEN] }, { weakenings: [alarm] });

  const verification = await next({ kind: "verify", criteria: [] });
  const evidence = evidenceOf({ commit: "a", productChanged: true, changedTests: [] });
  await verification.append([{ type: "verification_finished", evidence }]);
  await verification.finish("verified");
  await (await next()).finish("published");

  await page.goto("/?repository=acme/verdicts");
  expect([await texts(".badge.good"), await texts(".badge.warn")]).toEqual([
    ["Verified"],
    ["Not proven", "Needs a look", "Partly proven", "Not proven"],
  ]);
  expect((await texts(".headline"))[0]).toBe("Nothing is proven. Verified.");

  // The list keeps verdicts, but not past the news that ends one.
  await recordPullRequest(store.db, { ...here, number: 9, branch: proven.branch, issue: 1 });
  await tallyClosedPull(store.db, { ...here, number: 9, merged: false, closedAt: new Date() });
  await page.reload();
  expect(await texts(`#run-${proven.id} .badge, .badge.good`)).toEqual(["Closed"]);

  // Its own work is proven, but the earlier round's alarm is still in the pull request.
  const alarmed = await next();
  await publish(alarmed, { proofs: [PROVEN] }, { weakenings: [alarm] });
  await recordPullRequest(store.db, {
    ...here,
    number: 20,
    branch: alarmed.branch,
    issue: subject,
  });
  const round = await next({ kind: "revise", subject: 20, branch: alarmed.branch });
  await publish(round, { commit: "c".repeat(40), proofs: [PROVEN] });
  await page.reload();
  expect((await texts(".badge")).slice(0, 2)).toEqual(["Needs a look", "Replaced"]);
});

browserTest("a round has its pull request's title, from a field or from an old goal", async () => {
  const { store, page, texts } = await visit();
  const ci = "Mend the cause of the failing CI, without weakening or skipping a check,";

  for (const fields of [
    { kind: "revise", goal: "Any words at all", title: "New" },
    { kind: "ci", goal: `${ci} on pull request 1: Old, as on pull request 1: again` },
    { kind: "issue", goal: "Address the feedback on pull request 1: a person's words" },
  ]) {
    await seedRun(store, { ...inRepository("titles"), branch: fields.kind, ...fields });
  }

  await page.goto("/?repository=acme/titles");
  expect(await texts(".run a")).toEqual([
    "Address the feedback on pull request 1: a person's words",
    "Old, as on pull request 1: again",
    "New",
  ]);
});

browserTest("an answer is laid out, and nothing in it links, loads or runs", async () => {
  const { store, page, texts } = await visit();
  const account = [
    "## Verified",
    "It is **`add()`**, see [the docs](https://x.test/docs) or <https://x.test/more>.",
    "3. First\n4. Second",
    "```js\nif (a < b) {}\n```",
    "| File | Why |\n| - | - |\n| a.js | *sums* |",
    "![shot](https://x.test/a.png) [go](javascript:alert(3)) a&#x202E;b",
    HOSTILE,
  ].join("\n\n");

  const question = await seedRun(store, { kind: "ask", criteria: [] });
  const outcome = outcomeOf(evidenceOf(), {
    work: undefined,
    ending: { kind: "unchanged" },
    account,
  });
  await question.append([{ type: "work_finished", outcome }]);
  await question.finish("unchanged");
  await page.goto(`/runs/${question.id}`);

  expect(await texts('#view :is(b code, ol[start="3"] li, pre, th, td em)')).toEqual([
    "add()",
    "First",
    "Second",
    "if (a < b) {}",
    "File",
    "Why",
    "sums",
  ]);
  expect(await texts("#view :is(a, img, script, h2)")).toEqual(["Answer"]);

  const [shown] = await texts("#view");
  expect(shown).toContain("the docs (https://x.test/docs) or https://x.test/more.");
  expect(shown).toContain(`go (javascript:alert(3)) ab ${HOSTILE}`);
});

browserTest(
  "a verification, a question and a disputed test each read as what they are",
  async () => {
    const { store, page, texts } = await visit();

    const verification = await seedRun(store, { kind: "verify", criteria: [] });
    const changedTests = [{ name: "adds", verdict: "passes_either_way" }];
    const evidence = evidenceOf({ commit: "a", productChanged: true, changedTests });
    await verification.append([{ type: "verification_finished", evidence }]);
    await verification.finish("verified");
    await page.goto(`/runs/${verification.id}`);
    expect(await texts(".verdict h2, .byline .badge, .tabs a")).toEqual([
      "Nothing is proven. Verified. 0 of 1 changed test proven.",
      "Summary",
      "Timeline",
    ]);

    const question = await seedRun(store, { kind: "ask", criteria: [] });
    const answered = { ...outcomeOf(evidence), work: undefined, ending: { kind: "unchanged" } };
    await question.append([
      { type: "work_finished", outcome: { ...answered, account: "It adds." } },
    ]);
    await question.finish("unchanged");
    await page.goto(`/runs/${question.id}`);
    expect(await texts(".verdict, .byline .badge, #view")).toEqual([
      "Answered",
      "Answer It adds. Forge has not checked this.",
    ]);

    const disputed = await seedRun(store);
    const independent = { tests: [{ name: "joins", guard: false, objection: "2 is not 11" }] };
    await publish(disputed, { proofs: [PROVEN] }, { independent });
    await page.goto(`/runs/${disputed.id}`);
    expect(await texts(".verdict.warn h2")).toEqual([
      expect.stringMatching(/^Independent tests disagree\./),
    ]);
    expect((await texts("#view"))[0]).toMatch(/2 is not 11.*joins disagrees/);
  },
);

browserTest(
  "a lesson is saved once, and has one wording active however it is brought back",
  async () => {
    const { store, page, texts, follow } = await visit();
    const { repositoryId } = await seedRun(store, inRepository("lessons"));
    await addLesson(store.db, repositoryId, LESSON);
    const states = async () =>
      (await listLessons(store.db, repositoryId)).map(({ state }) => state);

    // The second click of a double click, after the first has been stored.
    await page.goto("/memory/lessons/L1");
    await page.getByLabel("Lesson, as").fill("Second.");
    await page.evaluate(`fetch(location.href, { method: "POST",
    body: new URLSearchParams(new FormData(document.querySelector(".fields"))) })`);
    await follow("button", "Save");
    expect(await texts(".lesson p:first-child, [role=alert]")).toEqual(["L2 Second."]);

    await follow("link", /^L1$/);
    await follow("button", "Activate L1");
    expect(await states()).toEqual(["active", "ended"]);
    expect(await texts(".lesson")).toEqual([expect.stringMatching(/^L1 First\..*replaces L2/)]);

    await follow("button", "Retire L1");
    await follow("button", "Activate L2");
    await follow("link", "Retired");
    expect(await texts(".lesson")).toEqual([
      expect.stringContaining("retired by the operator; replaced by L2"),
    ]);
    await follow("button", "Activate L1");
    expect(await states()).toEqual(["active", "ended"]);
  },
);

browserTest("each page with an unknown price says how to set one, and no other does", async () => {
  const { store, page, texts } = await visit();

  for (const [name, costUsd, advised] of [
    ["unpriced", undefined, true],
    ["priced", 0.25, false],
  ]) {
    const run = await seedRun(store, inRepository(name));
    const [, replied] = step(1);
    await run.append([{ ...replied, reply: { ...replied.reply, costUsd } }]);

    for (const path of [`/runs/${run.id}`, "/", "/results"]) {
      await page.goto(`${path}?repository=acme/${name}`);
      const [shown] = await texts("main");
      expect([shown.includes("set FORGE_MODEL_PRICE_INPUT"), shown.includes("$")]).toEqual([
        advised,
        !advised,
      ]);
    }
  }
});

browserTest("/runs is the list, and an unknown address has a way back to it", async () => {
  const { page, texts, follow } = await visit();

  await page.goto("/runs?state=failed");
  expect(await texts("h1, .tabs [aria-current=true]")).toEqual(["Runs", "Failed"]);

  for (const path of ["/nothing", "/runs/none", "/runs/none/more"]) {
    expect((await page.goto(path)).status()).toBe(404);
    await follow("link", "Go to the runs");
    expect(await texts("h1")).toEqual(["Runs"]);
  }
});

for (const keepsHost of [true, false]) {
  const proxy = keepsHost ? "passes the Host on" : "rewrites the Host";

  browserTest(`the dashboard works behind an HTTPS proxy that ${proxy}`, async () => {
    const server = createTlsServer(await issueCertificate(["127.0.0.1"]));
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close().closeAllConnections());
    const origin = `https://127.0.0.1:${server.address().port}`;

    const { store, url } = await serve(keepsHost ? {} : { publicUrl: origin });
    server.on("request", (request, response) => {
      const headers = { ...request.headers, ...(!keepsHost && { host: new URL(url).host }) };
      const forwarded = httpRequest(
        url + request.url,
        { method: request.method, headers },
        (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      );
      request.pipe(forwarded.on("error", () => response.destroy()));
    });

    const { page, problems } = await openPage({ baseURL: origin, ignoreHTTPSErrors: true });
    const origins = new Set();
    page.on("request", (request) => origins.add(new URL(request.url()).origin));
    const run = await seedRun(store);
    await addLesson(store.db, run.repositoryId, LESSON);

    await page.goto(`/runs/${run.id}/timeline`);
    await page.getByLabel("Admin token").fill(TOKEN);
    await page.getByRole("button", { name: "Sign in" }).click();
    await page.getByText("Started").waitFor();
    expect(await page.context().cookies()).toMatchObject([
      { secure: true, httpOnly: true, sameSite: "Lax" },
    ]);

    await run.append(step(1));
    await page.getByText("read_file").waitFor();

    await page.goto(`/memory?repository=${run.repository}`);
    await page.getByRole("button", { name: "Retire L1" }).click();
    await page.getByText("retired by the operator").waitFor();

    await page.goto("/runs");
    await page.getByRole("button", { name: "Sign out" }).click();
    await page.getByLabel("Admin token").waitFor();
    expect([await page.context().cookies(), [...origins], problems]).toEqual([[], [origin], []]);
  });
}
