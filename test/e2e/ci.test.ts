// Each decision comes ten quiet seconds after the last event, so the scenarios of one test run side
// by side, each on its own pull request.
import { expect, test } from "vitest";
import { actionsLog } from "../support/github/index.js";
import { BUGGY, CHECK, FIXED, fix, NEW_TEST, project } from "../support/project.js";
import { notices, pause, said, statuses, until, useWorld } from "../support/world.js";
import { answer, change, finish } from "./revision.js";

const world = useWorld({ env: { FORGE_CONCURRENCY: "4" } });

/** One wait can span a quiet period, a run and another quiet period, beside other scenarios. */
const PATIENCE_MS = 300_000;
const eventually = (what, look) => until(what, look, PATIENCE_MS);

const TOKEN = `ghp_${"a1B2".repeat(9)}`;
const OUTAGE = "npm error code E503\nnpm error 503 Service Unavailable - GET https://registry/a";
const PASS = { conclusion: "success", log: "" };

const job = (output, more = {}) => ({
  name: "test",
  conclusion: "failure",
  log: actionsLog({ command: CHECK, output }),
  ...more,
});
const red = (repo, sha, ...jobs) => repo.reportWorkflow({ sha, jobs });
const failing = (...names) =>
  ["TAP version 13", ...names.map((name) => `not ok 1 - ${name}`)].join("\n");

const notice = (repo, { number }, index = 0) =>
  eventually(`notice ${index} on #${number}`, () => notices(repo, number)[index]);
const status = (repo, { number }, text) =>
  eventually(
    `"${text}"`,
    () => statuses(repo, number).find(({ body }) => body.includes(text))?.body,
  );
const decided = (sha, times = 1) =>
  eventually(`a decision on ${sha}`, () => {
    const lines = world.forge.output.filter((line) => /"CI (decided|left)/.test(line));
    return lines.filter((line) => line.includes(sha)).length >= times;
  });
const briefings = (title) =>
  world.model.requests
    .filter(({ turn, messages }) => turn === 0 && messages[0].text.includes(`: ${title}\n`))
    .map(({ messages }) => messages[0].text);

function open(repo, head, { files = { [`${head}.md`]: head }, ...more } = {}) {
  return repo.openPull({ head, title: head, files, labels: ["forge"], ...more });
}

/** Labelled when it is red already, so that Forge's first decision is about the failure. */
async function openRed(repo, head, ...jobs) {
  const pull = await open(repo, head, { labels: [] });
  const run = await red(repo, head, ...jobs);

  await repo.label(pull.number, "forge");
  return { pull, run };
}

/** Runs overlap, so each request is answered from the steps of the pull request that it names. */
function scriptByTitle(scripts) {
  const next = (request) => {
    const title = Object.keys(scripts).find((it) => request.messages[0].text.includes(`: ${it}\n`));
    const step = scripts[title].shift();
    return typeof step === "function" ? step(request) : step;
  };
  world.script(Object.values(scripts).flatMap((steps) => steps.map(() => next)));
}

test(
  "code alone settles what is not the pull request's fault, also across a restart",
  async () => {
    const repo = await world.repository();
    const withConfig = (config) => world.repository({ files: project({}, config) });
    await red(repo, "main", job(`${failing("old")}\n# duration_ms 12`));

    const untouched = async (where, pull) => {
      await decided(pull.headSha);
      expect(said(where, pull.number), pull.title).toEqual([]);
    };

    // Each scenario sets its scene, and returns what to expect once Forge has been restarted.
    const scenarios = {
      async stale() {
        const pull = await open(repo, "stale");
        const old = pull.headSha;
        await world.dispatched(repo, pull.number);
        await repo.push({ branch: "stale", files: { "more.md": "more" } });
        await red(repo, old, job(failing("new")));
        return async () => {
          await decided(old);
          expect(said(repo, pull.number)).toEqual([expect.stringContaining("What it does")]);
        };
      },

      async notFailures() {
        const pull = await open(repo, "cancelled");
        const ignored = ["cancelled", "skipped", "neutral"];
        await red(repo, pull.head, ...ignored.map((name) => job("", { name, conclusion: name })));

        const app = "forge";
        await repo.reportCheck({ sha: pull.head, app, name: "Forge", conclusion: "failure" });
        return () => untouched(repo, pull);
      },

      async brokenBase() {
        const { pull } = await openRed(repo, "base", job(`${failing("old")}\n# duration_ms 99`));

        return async () => {
          const text = await notice(repo, pull);
          expect(text).toContain("fails with the same errors on the base branch");
          expect(text).toContain(`/actions/runs/${repo.workflowRuns[0].id}/job/`);
        };
      },

      async lastingOutage() {
        const pull = await open(repo, "outage");
        const run = await red(repo, pull.head, job(OUTAGE));

        return async () => {
          expect(await notice(repo, pull)).toContain("registry or network outage");
          expect(await notice(repo, pull, 1)).toMatch(/^@maintainer .*a re-run failed too.*E503/s);
          expect(run.attempt).toBe(2);
        };
      },

      async passingOutage() {
        const message = "The runner has received a shutdown signal.";
        const annotations = [{ path: ".github", start_line: 1, end_line: 1, message }];
        const lost = job("", { log: null, annotations, rerun: PASS });
        const { pull, run } = await openRed(repo, "lost-runner", lost);

        return async () => {
          await decided(pull.headSha);
          expect(said(repo, pull.number)).toEqual([expect.stringContaining("a lost runner")]);
          expect(run.attempt).toBe(2);
        };
      },

      async refusedRerun() {
        const locked = await world.repository();
        const path = new RegExp(`/${locked.name}/actions/runs/\\d+/rerun-failed-jobs$`);
        const message = "Resource not accessible by integration";
        world.github.fail({ method: "POST", path, status: 403, message, times: 99 });
        const { pull, run } = await openRed(locked, "refused", job(OUTAGE));

        return async () => {
          await decided(pull.headSha);
          expect(said(locked, pull.number)).toEqual([
            expect.stringMatching(/^@maintainer .*network outage, but Forge cannot re-run it/s),
          ]);
          expect(run.attempt).toBe(1);
          expect(world.github.requests.some((it) => path.test(it.path))).toBe(true);
        };
      },

      async statusThatCannotBeRerun() {
        const pull = await open(repo, "status");
        const description = "No space left on device";
        await repo.reportStatus({ sha: pull.head, state: "error", context: "@all", description });

        return async () =>
          expect(await notice(repo, pull)).toMatch(
            /`@.?all`.*a full disk, but Forge cannot re-run/,
          );
      },

      async flakeAndNoAttempts() {
        const strict = await withConfig("ci: { max_attempts: 0 }");
        const wobbly = job(failing("wobbly"), { rerun: PASS });
        const { pull: first, run } = await openRed(strict, "first", wobbly);

        return async () => {
          expect(await notice(strict, first)).toMatch(/after 0 attempts.*wobbly/s);
          await strict.rerun(run);
          await decided(first.headSha, 2);

          const second = await open(strict, "second");
          const again = await red(strict, second.head, wobbly);
          expect(await notice(strict, second)).toContain("a known flake");
          expect(again.attempt).toBe(2);
        };
      },

      async notOptedIn() {
        repo.people.triager = "triage";
        const triaged = await open(repo, "triaged", { labels: [] });
        await repo.label(triaged.number, "forge", "triager");

        const withdrawn = await open(repo, "withdrawn");
        await world.dispatched(repo, withdrawn.number);
        await repo.unlabel(withdrawn.number, "forge");
        await repo.label(withdrawn.number, "forge", "triager");

        const onlyOwn = await withConfig("ci: { repair: own }");
        const labelled = await open(onlyOwn, "labelled");

        await red(repo, triaged.head, job(failing("new")));
        await red(repo, withdrawn.head, job(failing("new")));
        await red(onlyOwn, labelled.head, job(failing("new")));
        return () => Promise.all([decided(withdrawn.headSha), untouched(onlyOwn, labelled)]);
      },

      async refusals() {
        const fork = await open(repo, "fork", { fork: true, by: "outsider", labels: [] });
        await repo.label(fork.number, "forge");
        await red(repo, fork.headSha, job(failing("new")));
        expect(await notice(repo, fork)).toContain("its branch is in a fork");
        expect(await world.ask(repo, fork.number, "/forge fix")).toContain("is in a fork");

        const green = await open(repo, "green", { labels: [] });
        expect(await world.ask(repo, green.number, "/forge fix")).toContain("No check is failing");
        return () => {};
      },
    };

    const expectations = await Promise.all(Object.values(scenarios).map((setScene) => setScene()));
    const { output } = world.forge;
    await world.github.settled();
    await world.restart("SIGTERM");
    world.forge.output.unshift(...output);
    await Promise.all(expectations.map((expectation) => expectation()));

    expect(await world.forge.api("/api/runs")).toEqual([]);
    expect(world.model.requests).toEqual([]);
  },
  2 * PATIENCE_MS,
);

test(
  "a pull request's own failure is repaired once, and its status follows CI",
  async () => {
    const { repo: own, pull: ownPull } = await world.withPull({}, fix);
    const broken = { "src/add.js": `${BUGGY}// mine\n`, "test/add.test.js": NEW_TEST };
    const mend = [change("src/add.js", FIXED, "Make add() add"), finish];
    const guess = (number) => [change("notes.md", `Guess ${number}\n`, "Guess"), finish];
    const busy = pause();

    scriptByTitle({
      matrix: mend,
      [ownPull.title]: [change("CHANGELOG.md", "add() adds.\n", "Add a changelog"), finish],
      stubborn: [...guess(1), ...guess(2), { text: "I cannot tell." }],
      formatted: [1, 2, 3].flatMap(guess),
      busy: [busy.step, finish, ...mend],
    });

    async function twelveLegs() {
      const repo = await world.repository();
      await red(repo, "main", job(failing("another"), { name: "test (1)" }));
      const pull = await open(repo, "matrix", { files: broken });
      const before = pull.headSha;

      const legs = Array.from({ length: 12 }, (_, index) => ({ name: `test (${index + 1})` }));
      await red(repo, before, ...legs.map((leg) => job(failing("add.test.js"), leg)));

      await status(repo, pull, "**Waiting for CI.**");
      await repo.reportWorkflow({ sha: pull.head, jobs: legs.map((leg) => ({ ...leg, ...PASS })) });

      const text = await status(repo, pull, "**CI is green**");
      expect(text).toMatch(/"test" passes.*node check.js.*C1: Reproduced/s);
      expect(said(repo, pull.number)).toHaveLength(1);
      expect(repo.log(pull.head)[0].parents).toEqual([before]);
      expect(await world.runs(repo)).toMatchObject([{ kind: "ci", result: "published" }]);

      const [briefing] = briefings("matrix");
      expect(briefing).toMatch(/12 jobs fail alike.*Its command: node check.js.*Reproduced/s);
      expect(briefing.match(/The step's log/g)).toHaveLength(1);
    }

    async function forgesOwn() {
      const command = 'test -f CHANGELOG.md || { echo "error: no changelog"; exit 1; }';
      own.enableCi({ job: "changelog", command });
      await own.runCi(ownPull.head);

      expect(await status(own, ownPull, "**CI is green**")).toContain("C2: Reproduced");
      expect(ownPull.body).toMatch(/Closes #1.*C1 .*C2 .*"changelog" passes/s);
    }

    async function stubborn() {
      const repo = await world.repository({ files: project({}, "ci: { max_attempts: 2 }") });
      const pull = await open(repo, "stubborn");
      const fail = (message) =>
        repo.reportCheck({
          sha: pull.head,
          name: "scan",
          conclusion: "failure",
          output: { title: "Scan", summary: `Signed in with ${TOKEN}` },
          annotations: [{ path: "src/add.js", start_line: 1, end_line: 1, message }],
        });
      const repairedAfter = async (message, count) => {
        const sha = pull.headSha;
        await fail(message);
        await decided(sha);
        await world.run(repo, count);
        return statuses(repo, pull.number).at(-1).body;
      };

      expect(await repairedAfter("Too slow", 1)).toMatch(/Waiting for CI.*Not reproduced/s);
      expect(await repairedAfter("Too large", 2)).toContain("attempt 2");
      await fail("Too large");

      expect(await notice(repo, pull)).toMatch(/fails the same way.*Too large.*What Forge tried/s);
      await status(repo, pull, "**CI still fails**");
      expect(statuses(repo, pull.number)).toHaveLength(1);
      expect(briefings("stubborn")[0]).toMatch(/src\/add.js:1: Too slow.*with \[redacted\]/s);

      await repo.push({ branch: pull.head, files: { "tidy.md": "Tidy\n" }, by: "formatter[bot]" });
      await fail("Too wide");
      await decided(pull.headSha);
      expect(await world.runs(repo)).toHaveLength(2);

      await repo.push({ branch: pull.head, files: { "mine.md": "A person's push\n" } });
      expect(await repairedAfter("Too large", 3)).toContain("attempt 1");
      expect(said(repo, pull.number).join()).not.toContain(TOKEN);
    }

    async function formatterWithAnAccount() {
      const repo = await world.repository({ files: project({}, "ci: { max_attempts: 1 }") });
      const pull = await open(repo, "formatted");

      for (const round of [1, 2, 3, 4]) {
        const sha = await repo.push({ branch: pull.head, files: { "tidy.md": `${round}\n` } });
        await red(repo, sha, job(failing(`round ${round}`)));
        await decided(sha);
        if (round < 4) await world.run(repo, round);
      }
      expect(await notice(repo, pull)).toContain("repairs here that nobody asked for");
      expect(await world.runs(repo)).toHaveLength(3);
    }

    async function askedDuringAnotherRun() {
      const repo = await world.repository({ files: project({}, "ci: { repair: off }") });
      const pull = await open(repo, "busy", { files: broken, labels: [] });
      await repo.comment(pull.number, "/forge revise Is this fast?");
      await busy.reached;

      await red(repo, pull.head, job(failing("add.test.js")));
      expect(await world.ask(repo, pull.number, "/forge fix See add()")).toContain("A run is live");
      busy.release(answer("F1", "question", "Yes."));

      expect(await world.run(repo, 2)).toMatchObject({ kind: "ci", result: "published" });
      expect(briefings("busy")[1]).toContain("See add()");
      return repo;
    }

    const [repo] = await Promise.all([
      askedDuringAnotherRun(),
      twelveLegs(),
      forgesOwn(),
      stubborn(),
      formatterWithAnAccount(),
    ]);
    expect(await world.runs(repo)).toHaveLength(2);
  },
  2 * PATIENCE_MS,
);
