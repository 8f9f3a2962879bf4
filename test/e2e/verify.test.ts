import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runForge } from "../support/forge-process.js";
import { sandboxTest } from "../support/machine.js";
import { FIXED, fix, project } from "../support/project.js";
import { LONG_COMMAND, pause, said, until, useWorld } from "../support/world.js";
import { finish, renameAndAnswer } from "./revision.js";

const world = useWorld({ env: { FORGE_CONCURRENCY: "2", FORGE_VERIFICATIONS_PER_AUTHOR: "1" } });

const tests = (...bodies) =>
  `const assert = require("assert");\nconst test = require("node:test");\nconst { add } = require("../src/add.js");\n\n${bodies.join("\n")}\n`;

const FILE = "test/zero.test.js";
const ZERO = 'test("adds zero", () => assert.equal(add(1, 0), 1));';
const TWO = 'test("adds two numbers", () => assert.equal(add(2, 2), 4));';
const IDLE = 'test("is a function", () => assert.equal(typeof add, "function"));';
const RIGHT_FIX = { "src/add.js": FIXED, [FILE]: tests(ZERO, TWO) };

/** The check outlasts any test wherever there is a file `slow`. */
const SLOW = { slow: "\n", "src/add.js": FIXED };
const SLOW_CHECK = `require("child_process").execSync("test ! -f slow || { ${LONG_COMMAND}; }");\n`;

function repository(config = "") {
  const settings = `checks: [node --test]\n${config}`;
  return world.repository({
    files: { ...project(), ".github/forge.yml": settings, [FILE]: tests(ZERO) },
  });
}

function slowRepository(config) {
  const files = project({}, config);
  return world.repository({ files: { ...files, "check.js": SLOW_CHECK + files["check.js"] } });
}

const checksOn = (repo, sha) => repo.checkRuns.filter(({ suite }) => suite.sha === sha);

async function verified(repo, pull, count = 1) {
  const run = await world.run(repo, count);
  return { run, check: checksOn(repo, pull.headSha).at(-1), comments: said(repo, pull.number) };
}

async function asked(repo, opening, command = "/forge verify") {
  const pull = await repo.openPull(opening);
  await repo.comment(pull.number, command);
  return { pull, ...(await verified(repo, pull)) };
}

const forge = (...args) =>
  runForge(args, { cwd: world.dir, env: { FORGE_DATA_DIR: world.dataDir } });

test("a right fix gets a green check and one comment, and Re-run verifies it again", async () => {
  const repo = await repository();
  const files = { ...RIGHT_FIX, [FILE]: tests(ZERO, TWO, IDLE) };
  const { pull, run, check, comments } = await asked(repo, { files, title: "Make add() add" });

  expect(check).toMatchObject({ name: "Forge", conclusion: "success" });
  expect(comments).toEqual([expect.stringMatching(/adds two numbers.*\*\*proven\*\*/)]);
  expect(comments[0]).toMatch(/is a function.*passes either way/);
  expect(world.model.requests).toEqual([]);

  const page = await (await world.forge.request(`/runs/${run.id}`)).text();
  expect(page).toMatch(/Verification.*Changed tests.*adds two numbers/s);
  expect((await forge("runs", run.id)).stdout).toMatch(/Verified.*adds two numbers: proven/s);

  await repo.rerequest(check, "outsider");
  await repo.rerequest(check);
  const again = await verified(repo, pull, 2);

  expect(again.run).toMatchObject({ requester: "maintainer", result: "verified" });
  expect(again.check.id).not.toBe(check.id);
  expect(again.comments).toEqual([expect.stringContaining(again.run.id)]);

  await repo.push({ branch: pull.head, files: { "README.md": "Adds.\n" } });
  await until("the notice", () => said(repo, pull.number)[0].includes("Out of date"));
  expect(await world.runs(repo)).toHaveLength(2);
});

test("a force-push back to a verified head brings its report back, with no new run", async () => {
  const repo = await repository();
  const { pull, comments: first } = await asked(repo, { files: RIGHT_FIX });
  const firstHead = pull.headSha;
  const shown = async () => {
    await world.dispatched(repo, pull.number);
    return said(repo, pull.number).filter((body) => !body.includes("What it does"));
  };

  await repo.push({ branch: pull.head, files: { "src/add.js": "exports.add = () => 7;\n" } });
  const secondHead = pull.headSha;
  expect(await shown()).toEqual([expect.stringContaining("Out of date")]);
  await repo.rewind(pull.head, firstHead);
  expect(await shown()).toEqual(first);

  // Also where another head has been verified in between.
  await repo.rewind(pull.head, secondHead);
  await repo.comment(pull.number, "/forge verify");
  expect((await verified(repo, pull, 2)).comments[0]).toContain("Checks fail");
  await repo.rewind(pull.head, firstHead);
  expect(await shown()).toEqual(first);
  expect(await world.runs(repo)).toHaveLength(2);
});

test("a head that comes back after a failed verification is not verified", async () => {
  const repo = await repository('setup: ["exit 3"]');
  const { pull, run } = await asked(repo, { files: RIGHT_FIX });
  const head = pull.headSha;
  expect(run.result).toBe("failed");

  await repo.push({ branch: pull.head, files: { "README.md": "Adds.\n" } });
  await world.dispatched(repo, pull.number);
  await repo.rewind(pull.head, head);
  await world.dispatched(repo, pull.number);

  expect(said(repo, pull.number)[0]).toContain(
    `**Not verified.** The verification of ${head.slice(0, 7)} ended`,
  );
});

test("a skipped test and a change to forge.yml are marked, and the base's checks judge", async () => {
  const repo = await repository();
  const files = {
    "src/add.js": "exports.add = () => 7;\n",
    [FILE]: tests(ZERO.replace("test(", "test.skip(")),
    ".github/forge.yml": 'checks: ["echo fine"]\n',
  };
  const { run, check } = await asked(repo, { files }, "/forge review");

  expect(run.result).toBe("needs_person");
  expect(check.conclusion).toBe("action_required");
  expect(check.output.summary).toContain("node --test");
  expect(check.output.summary).not.toContain("echo fine");
  expect(check.annotations).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ path: FILE, start_line: 5, annotation_level: "warning" }),
      expect.objectContaining({ path: ".github/forge.yml", annotation_level: "warning" }),
    ]),
  );
});

sandboxTest(
  "a fork is verified with no network and no shared writes, up to its author's limit",
  async () => {
    const repo = await repository('verify: all\nsetup: ["node setup.js"]');
    await repo.push({ files: { "setup.js": "\n", "package.json": "{}\n" } });

    const { port } = new URL(world.github.url);
    const offline = `test("is offline", () => { assert.equal(process.env.HTTPS_PROXY, undefined); return assert.rejects(fetch("http://127.0.0.1:${port}/")); });`;
    const files = {
      ...RIGHT_FIX,
      [FILE]: tests(ZERO, TWO, offline),
      "setup.js": "process.exit(1);\n",
    };
    const pull = await repo.openPull({ fork: true, by: "outsider", head: "main", files });
    const { run, check } = await verified(repo, pull);

    expect(check.conclusion).toBe("success");
    expect(check.output.summary).toContain("is offline");
    expect(run.requester).toBe("outsider");
    expect(repo.branches()).toEqual(["main"]);

    // Had the fork's verification shared the base's results, a writer's would store none of its own.
    const kept = () => readdirSync(join(world.dataDir, "measurements")).length;
    const afterFork = kept();
    await verified(repo, await repo.openPull({ files: RIGHT_FIX }), 2);
    expect(kept()).toBe(afterFork + 1);

    const second = await repo.openPull({
      fork: true,
      by: "outsider",
      head: "more",
      files: RIGHT_FIX,
    });
    await until("the limit", () => said(repo, second.number)[0]?.includes("daily limit"));
    await repo.comment(second.number, "/forge verify");
    expect((await verified(repo, second, 3)).comments).toEqual([
      expect.stringContaining("**Verified.**"),
    ]);
    expect(kept()).toBe(afterFork + 1);
  },
);

sandboxTest(
  "a fork cannot read a private submodule, though a writer's change has fetched it",
  async () => {
    const vault = await world.repository({ files: { "plans.txt": "Plans\n" } });
    const repo = await repository();
    const gitmodules = `[submodule "vault"]\npath = vault\nurl = ../${vault.name}.git\n`;
    await repo.push({
      files: { ".gitmodules": gitmodules, vault: { mode: "160000", content: vault.head() } },
    });

    const reads = 'test("reads", () => void require("fs").readFileSync("vault/plans.txt"));';
    const files = { ...RIGHT_FIX, [FILE]: tests(ZERO, TWO, reads) };
    expect((await asked(repo, { files })).check.conclusion).toBe("success");

    const fork = await repo.openPull({ fork: true, by: "outsider", head: "peek", files });
    await repo.comment(fork.number, "/forge verify");
    expect((await verified(repo, fork, 2)).comments[0]).toMatch(/Checks fail.*ENOENT/s);
  },
);

test("another base is verified anew, and a bot cannot have one head verified again and again", async () => {
  const repo = await repository("verify: all\nallowed_bots: [helper]");
  await repo.push({ branch: "release", from: "main", files: { "NEWS.md": "News\n" } });
  const pull = await repo.openPull({ files: RIGHT_FIX });
  await world.run(repo);

  await repo.editPull(pull.number, { title: "Another title" });
  await repo.comment(pull.number, "/forge verify", "helper[bot]");
  await world.dispatched(repo, pull.number);
  expect(await world.runs(repo)).toHaveLength(1);

  await repo.editPull(pull.number, { base: "release" });
  expect((await world.run(repo, 2)).result).toBe("verified");
});

test("on a fork, a command that would push is declined once, with what works", async () => {
  const repo = await repository();
  const { number } = await repo.openPull({ fork: true, by: "outsider" });

  expect(await world.ask(repo, number, "/forge revise Tidy up")).toContain("`/forge verify` works");
  await repo.comment(number, "/forge revise Please");
  await world.dispatched(repo, number);
  expect(said(repo, number).filter((body) => body.includes("in a fork"))).toHaveLength(1);
});

test("a line that breaks a lesson is annotated, with the review that taught it", async () => {
  const repo = await repository();
  const first = await repo.openIssue({ title: "Notes" });
  await world.ask(repo, first.number, "/forge remember Names are short.");

  const url = "https://github.example/acme/widgets/pull/7#discussion_r1";
  const file = join(world.dir, "lessons.md");
  const fields = [
    `Source: ${url}`,
    "Forbid: `console\\.log`",
    "Before: `console.log(a);`",
    "After: `log(a);`",
  ];
  writeFileSync(file, ["- Use the logger.", ...fields].join("\n  - "));
  expect(await forge("memory", "import", repo.fullName, file)).toMatchObject({ code: 0 });

  const files = { ...RIGHT_FIX, "src/add.js": `${FIXED}exports.show = (a) => console.log(a);\n` };
  const { check, comments } = await asked(repo, { files });

  expect(check.conclusion).toBe("action_required");
  expect(check.annotations).toMatchObject([
    { path: "src/add.js", start_line: 2, message: expect.stringMatching(/Use the logger.*_r1$/) },
  ]);
  expect(comments[0]).toContain(url);
});

test("a verification survives a crash, and a second push cancels it for the new head's", async () => {
  const repo = await slowRepository("verify: all");
  const pull = await repo.openPull({ files: SLOW });
  const firstHead = pull.headSha;

  await world.longCommandBegan();
  await world.restart();
  await until("the second attempt", async () => {
    const events = await world.events((await world.runs(repo))[0]);
    return events.some(({ type, attempt }) => type === "verification_started" && attempt === 2);
  });

  await repo.push({ branch: pull.head, files: { slow: null } });
  const { check, comments } = await verified(repo, pull, 2);

  expect((await world.runs(repo)).map(({ result }) => result)).toEqual(["stopped", "verified"]);
  expect(checksOn(repo, firstHead)).toEqual([]);
  expect(check.output.title).toContain("Nothing is proven");
  expect(comments).toEqual([expect.stringContaining(pull.headSha.slice(0, 7))]);
});

test("a verification and a run on the same branch do not wait for each other", async () => {
  const repo = await world.repository();
  const pull = await repo.openPull({ files: { "src/add.js": FIXED } });
  const gate = pause();

  world.script(gate.step, finish);
  await repo.comment(pull.number, "/forge revise Name the operands");
  await gate.reached;
  await repo.comment(pull.number, "/forge verify");
  expect((await verified(repo, pull, 2)).check.conclusion).toBe("success");

  gate.release(renameAndAnswer);
  expect((await world.run(repo, 1)).result).toBe("published");

  await repo.comment(pull.number, "/forge verify");
  await world.run(repo, 3);
  expect(checksOn(repo, pull.headSha).map(({ name }) => name)).toEqual(["Forge", "Forge verify"]);
});

test("unasked verifications give their workers to a run, and can be stopped", async () => {
  const repo = await slowRepository("verify: all");
  const pulls = [];
  for (const head of ["one", "two"]) {
    pulls.push(await repo.openPull({ head, files: { ...SLOW, [head]: "\n" } }));
    await world.run(repo, pulls.length, "running");
  }

  await world.label(repo, fix);
  expect((await world.run(repo, 3)).result).toBe("published");

  await repo.comment(pulls[0].number, "/forge stop");
  await repo.close(pulls[1].number);
  expect((await world.run(repo, 1)).stopReason).toBe("Stopped by maintainer.");
  expect((await world.run(repo, 2)).stopReason).toContain("was closed");
  expect(await world.runs(repo)).toHaveLength(3);
});

test("without a sandbox, a fork's code is refused, asked or not", async () => {
  await world.restart("SIGTERM", { FORGE_SANDBOX: "none" });
  const repo = await repository("verify: all");
  const { number } = await repo.openPull({ fork: true, by: "outsider", files: RIGHT_FIX });

  await until("the refusal", () => said(repo, number)[0]?.includes("FORGE_SANDBOX=none"));
  expect(await world.ask(repo, number, "/forge verify")).toContain("FORGE_SANDBOX=none");
  expect(await world.runs(repo)).toEqual([]);
});
