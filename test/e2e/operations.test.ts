import { availableParallelism, constants } from "node:os";
import { expect, test } from "vitest";
import { ADMIN_TOKEN } from "../support/forge-process.js";
import { sandboxTest } from "../support/machine.js";
import { fix, planFix, shell, together } from "../support/project.js";
import { MODEL_KEY, until, useWorld } from "../support/world.js";
import { finish, personsPull, remark, renameAndAnswer } from "./revision.js";

const world = useWorld({ env: { LOG_LEVEL: "debug" } });

test("every line of the log is JSON, a run's lines name it, and none holds a secret", async () => {
  const { github, forge } = world;
  const keyLine = github.env.PRIVATE_KEY.split("\n")[3];
  const secrets = [MODEL_KEY, ADMIN_TOKEN, github.env.WEBHOOK_SECRET, keyLine];

  // An error that Forge logs word for word.
  const message = `Refused: ${secrets.join(" ")}`;
  github.fail({ method: "POST", path: /\/check-runs$/, status: 422, message });
  const repo = await world.repository();
  await world.label(repo);

  const { id } = await world.run(repo);
  await until("the last line", () => forge.output.join().includes("Memory is up to date"));
  const about = forge.output.map((line) => JSON.parse(line)).filter(({ run }) => run === id);

  expect(about.map(({ msg }) => msg)).toEqual(
    expect.arrayContaining(["Run queued", "Run started", "Run settled"]),
  );
  expect(about.find(({ err }) => err).err.message).toContain("Refused: [redacted]");
  for (const secret of [...secrets, ...github.tokens.map(({ token }) => token)]) {
    expect(forge.output.join("\n")).not.toContain(secret);
  }
});

test("a pull request's large diff reaches the model with its middle cut, and says so", async () => {
  const lines = Array.from({ length: 20_000 }, (_, index) => `line ${index}\n`).join("");
  const { repo, number } = await personsPull(world, { files: { "large.txt": lines } });

  world.script(renameAndAnswer, finish);
  await repo.review(number, { body: "/forge revise", comments: [remark("Name these.")] });
  expect(await world.run(repo)).toMatchObject({ result: "published" });

  const briefing = world.model.requests[0].messages[0].text;
  expect(briefing).toMatch(/\+line 0\n.*characters omitted.*\+line 19999\n/s);
  expect(briefing.length).toBeLessThan(50_000);
});

sandboxTest(
  "a command meets the limits on memory, file size and processes, and the run goes on",
  async () => {
    const repo = await world.repository();
    const greedy = together(
      shell(`node -e "Array.from({ length: 5 }, () => new ArrayBuffer(2 ** 30))"`),
      shell("truncate -s 3G /tmp/large"),
      shell("echo processes: $(ulimit -Hu)"),
    );
    await world.label(repo, [planFix, greedy, ...fix.slice(1)]);
    expect(await world.run(repo)).toMatchObject({ result: "published" });

    const [memory, file, processes] = world.model.requests[2].messages.slice(-3);
    expect(memory.text).toContain("allocation failed");
    expect(file.text).toContain(`Exit code ${128 + constants.signals.SIGXFSZ}`);
    expect(processes.text).toContain(`processes: ${Math.max(32 * availableParallelism(), 512)}`);
  },
);
