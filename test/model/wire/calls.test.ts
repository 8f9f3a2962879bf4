import { describe, expect, test } from "vitest";
import { call } from "../../support/scripted-model.js";
import { APIS, converse } from "../conversation.js";

// The server refuses a bad history, so a second turn that succeeds shows that it was mended.
describe.each(APIS)("over %s", (api) => {
  const env = { FORGE_MODEL_API: api };
  const withIds = (...ids) => ({ calls: ids.map((id) => ({ id, name: "read_file" })) });

  test("good ids stay; empty, long and repeated ones are replaced", async () => {
    const script = [withIds("functions.read:0", "", "x".repeat(41), "b", "b"), withIds("b"), {}];
    const { turn } = await converse(script, env);

    const ids = [...(await turn()).calls, ...(await turn()).calls].map(({ id }) => id);
    await turn();

    const fresh = expect.stringMatching(/^[a-z0-9]{9}$/);
    expect(ids).toEqual(["functions.read:0", fresh, fresh, "b", fresh, fresh]);
    expect(new Set(ids).size).toBe(6);
  });

  test.each(['{"path":"a.js","content":"half', "[1]", '"{}"', "{}{}"])(
    "the arguments %s are never run or sent back",
    async (args) => {
      const calls = [
        { name: "write_file", args },
        { name: "read_file", args: { path: "b.js" } },
      ];
      const { turn, body } = await converse([{ calls }, {}], env);

      const [broken, sound] = (await turn()).calls;
      await turn();

      expect(broken).toMatchObject({ arguments: "{}", problem: expect.stringContaining("JSON") });
      expect(sound).toEqual({ id: "call_1_1", name: "read_file", arguments: '{"path":"b.js"}' });
      expect(JSON.stringify(body())).toContain('"arguments":"{}"');
    },
  );

  test("a call with no arguments at all runs with an empty object", async () => {
    const { turn } = await converse([call("git_diff", ""), {}], env);

    expect((await turn()).calls).toEqual([{ id: "call_1_0", name: "git_diff", arguments: "{}" }]);
    await turn();
  });

  test.each(["", "read file<|end|>"])("a call named %j is answered, not run", async (name) => {
    const { turn } = await converse([call(name), {}], env);

    expect((await turn()).calls).toMatchObject([
      { name: "unnamed", problem: expect.stringContaining("tool name") },
    ]);
    await turn();
  });

  test("no call of a cut-off reply runs, even a complete one", async () => {
    const calls = [
      { name: "read_file", args: { path: "a.js" } },
      { name: "write_file", args: '{"content":"ha' },
    ];
    const { turn } = await converse([{ calls, cutOff: true }, {}], env);

    const problem = expect.stringContaining("output limit");
    expect(await turn()).toMatchObject({ cutOff: true, calls: [{ problem }, { problem }] });
    await turn();
  });
});
