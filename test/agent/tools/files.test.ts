import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commitFiles, writeFiles } from "../../support/git.js";
import { runLocal } from "../../support/local-run.js";
import { commit, done, plan, project, shell, together, write } from "../../support/project.js";
import { call } from "../../support/scripted-model.js";
import { tempDir } from "../../support/temp.js";

const patch = (path, old_text, new_text) => call("apply_patch", { path, old_text, new_text });
const block = (path, line, new_text) =>
  call("edit_file_block", { path, start_line: line, end_line: line, new_text });
const read = (path, more = {}) => call("read_file", { path, ...more });
const revert = (args) => call("revert_changes", args);
const kinds = (results) => results.map(({ errorType, status }) => errorType ?? status);

test("files are listed, searched and read without a plan, but not edited or committed", async () => {
  const looking = together(
    call("list_files", { path: "/workspace/src/" }),
    call("search_code", { query: "a - b" }),
    read("poem.txt", { start_line: 2, end_line: 2 }),
    read("poem.txt", { start_line: 9 }),
    read("image.png"),
    read("missing.js"),
    call("search_code", { query: "x", path: "../" }),
  );
  const editing = together(
    write("new.js", "1"),
    patch("poem.txt", "one", "1"),
    block("poem.txt", 1, "1"),
    commit(),
    call("git_diff"),
  );
  const files = project({ "poem.txt": "one\ntwo\nthree\n", "image.png": Buffer.from([1, 0, 2]) });
  const run = await runLocal({ files, script: [looking, editing, done] });

  const [listed, found, line, ...refusals] = run.results();
  expect(listed.text).toBe("src/add.js");
  expect(found.text).toMatch(/^src\/add\.js:1:exports/);
  expect(line.text).toMatch(/^2\ttwo\n\[Lines 2-2 of 3/);
  expect(kinds(refusals)).toEqual([
    ...["bad_range", "binary", "not_found", "search_failed"],
    ...Array(5).fill("plan_required"),
    "success",
  ]);
  expect(refusals.at(-1).text).toBe("No changes.");
  expect(run.outcome).toMatchObject({ ending: { kind: "unchanged" }, work: undefined });
  expect(run.requests[0].tools).not.toContain("respond_to_feedback");
});

test("a search with many matches shows some from each file, and counts the rest", async () => {
  const files = project({ "a.txt": "needle\n".repeat(100), "z.txt": "needle\nneedle\n" });
  const run = await runLocal({ files, script: [call("search_code", { query: "needle" }), done] });

  expect(run.results()[0].text.split("\n").slice(37)).toEqual([
    "a.txt:38:needle",
    "z.txt:1:needle",
    "z.txt:2:needle",
    "[Not all shown, of: a.txt (100 in all)]",
    expect.stringContaining("Narrow the query"),
  ]);
});

test("each edit tool changes one line of a CRLF file with a BOM, and takes $& as text", async () => {
  const paths = ["a.txt", "b.txt", "c.txt"];
  const files = Object.fromEntries(paths.map((path) => [path, "\uFEFFone\r\ntwo\r\nthree\r\n"]));
  const edits = together(
    patch("a.txt", "two\nthree", "$& $1\nthree"),
    block("b.txt", 2, "$& $1"),
    write("c.txt", "one\n$& $1\nthree\n"),
  );
  const run = await runLocal({
    files: { ...files, ".gitattributes": "a.txt -text\n" },
    script: [together(plan(paths), edits, commit()), done],
  });

  for (const path of paths) {
    expect(String(await run.committed(path))).toBe("\uFEFFone\r\n$& $1\r\nthree\r\n");
  }
  expect(run.outcome.work.changes).toMatchObject(Array(3).fill({ linesAdded: 1, linesRemoved: 1 }));
});

test("no tool follows a path or a symlink out of the checkout, or into a protected file", async () => {
  const outside = tempDir();
  writeFiles(outside, { "private.txt": "private words" });
  const prepare = (repository) => {
    symlinkSync(outside, join(repository, "door"));
    symlinkSync(".github/forge.yml", join(repository, "settings"));
    commitFiles(repository, {});
  };

  const attempts = together(
    read("door/private.txt"),
    read(join(outside, "private.txt")),
    call("search_code", { query: "private", path: "door" }),
    call("list_files", { path: "../.." }),
    patch("door/private.txt", "private", "public"),
    write("door/new.txt", "x"),
    write("../new.txt", "x"),
    write(".git/config", "x"),
    write("settings", "checks: []"),
    write(".github/workflows/ci.yml", "on: push"),
    revert({ paths: ["../x"] }),
  );
  const run = await runLocal({ prepare, script: [plan(), attempts, done] });

  const results = run.results().slice(1);
  expect(results.map(({ status }) => status)).toEqual(Array(11).fill("error"));
  expect(kinds(results)).not.toContain("internal");
  expect(JSON.stringify(run.requests)).not.toContain("private words");
  expect(readFileSync(join(outside, "private.txt"), "utf8")).toBe("private words");
  expect(existsSync(join(outside, "new.txt"))).toBe(false);
  expect(run.outcome.ending.kind).toBe("unchanged");
});

test("revert_changes undoes what it is given, and a slip never undoes everything", async () => {
  const steps = together(
    plan(["a.txt", "b.txt"]),
    shell("echo a > a.txt; echo b > b.txt; rm src/add.js"),
    revert({ path: "a.txt" }),
    revert({ paths: ["a.txt", ""] }),
    revert({ paths: ["a.txt"] }),
    call("git_diff"),
    revert({}),
    shell("ls a.txt b.txt src/add.js 2> /dev/null"),
  );
  const run = await runLocal({ script: [steps, done] });

  expect(kinds(run.results("revert_changes"))).toEqual([
    ...["invalid_arguments", "invalid_arguments"],
    ...["success", "success"],
  ]);
  expect(run.results("git_diff")[0].text).toContain("Not committed: b.txt, src/add.js");
  expect(run.results().at(-1).text).toBe("Exit code 2\nsrc/add.js");
  expect(run.outcome.ending.kind).toBe("unchanged");
});

test("writing back the placeholder of a hidden value blocks the commit", async () => {
  const rewrite = ({ last }) => {
    const seen = [...last.matchAll(/^\d+\t(.*)$/gm)].map((match) => `${match[1]}\n`).join("");
    return together(write("app.toml", seen), call("plan_commit", { message: "Tidy" }), revert({}));
  };
  const run = await runLocal({
    files: { "app.toml": `token = "ghp_${"aB3dE6gH9jK2".repeat(3)}"\n` },
    script: [together(plan(["app.toml"]), read("app.toml")), rewrite, done],
  });

  expect(JSON.stringify(run.requests)).not.toContain("ghp_");
  expect(run.results("plan_commit")[0].text).toMatch(/Verdict: blocked.*\[redacted\]/s);
});
