import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished, vi } from "vitest";
import { MODEL_KEY, runLocal } from "../support/local-run.js";
import { sandboxTest } from "../support/machine.js";
import { commit, done, plan, shell, together, write } from "../support/project.js";
import { call } from "../support/scripted-model.js";

sandboxTest("the model's commands and checks get no setting, host file or network", async () => {
  const secret = randomUUID();
  vi.stubEnv("OPENAI_API_KEY", MODEL_KEY).stubEnv("WEBHOOK_SECRET", secret);
  onTestFinished(() => vi.unstubAllEnvs());

  let connections = 0;
  const server = createServer((socket) => {
    connections += 1;
    socket.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());

  const question = call("request_human_review", { stage: "question", summary: "Where?" });
  const earlier = await runLocal({ script: [question] });

  const look = `env; ls -d ${earlier.dataDir} ${earlier.repository} 2> /dev/null | sed 's/^/Saw /'
    echo > /dev/tcp/127.0.0.1/${server.address().port} || echo Not connected`;
  const planned = plan(["a.txt"], [{ id: "C1", check: look }]);
  const run = await earlier.resume({
    say: { kind: "answer", text: "Here." },
    script: [together(shell(look), planned, write("a.txt", "a\n"), commit()), done],
  });

  const check = run.outcome.work.evidence.results.at(-1).after;
  for (const output of [run.results("run_command")[0].text, check.output]) {
    expect(output).toMatch(/^PATH=.*Not connected$/ms);
    expect(output).not.toMatch(new RegExp(`OPENAI|FORGE_|${secret}|Saw /`));
  }
  expect(connections).toBe(0);
});

sandboxTest("a command's timeout ends every process that it started", async () => {
  const command = "setsid bash -c 'while :; do echo x >> /tmp/beat; sleep 0.02; done' & sleep 600";
  const run = await runLocal({
    script: [
      call("run_command", { command, timeout_seconds: 0.5 }),
      shell("rm -f /tmp/beat; sleep 0.3; test ! -e /tmp/beat"),
      done,
    ],
  });

  expect(run.results()).toMatchObject([{ errorType: "timeout" }, { metadata: { exitCode: 0 } }]);
});
