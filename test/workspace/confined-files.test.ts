import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { confineFiles } from "../../src/workspace/confined-files.js";
import { writeFiles } from "../support/git.js";
import { testNeeding } from "../support/machine.js";
import { tempDir } from "../support/temp.js";

const NEW = Buffer.from("new");

/** A root with links of every kind, beside a directory that must stay out of reach. */
function plant() {
  const base = tempDir();
  const root = join(base, "root");
  writeFiles(base, { "outside/file": "secret", "root/.git/file": "secret", "root/src/file": "ok" });

  const links = {
    in: "src",
    "src/up": "..",
    "src/absolute": "/workspace/src/file",
    planned: "src/later/file",
    out: "../outside",
    "out-absolute": join(base, "outside/file"),
    dangling: "../outside/new",
    git: ".git",
    loop: "loop",
  };
  for (const [path, target] of Object.entries(links)) fs.symlinkSync(target, join(root, path));
  execFileSync("mkfifo", [join(root, "fifo")]);

  return { base, root, files: confineFiles(root, { aliases: ["/workspace"] }) };
}

function expectUntouched(base) {
  expect(fs.readdirSync(base).sort()).toEqual(["outside", "root"]);

  for (const dir of ["outside", "root/.git"]) {
    expect(fs.readdirSync(join(base, dir))).toEqual(["file"]);
    expect(fs.readFileSync(join(base, dir, "file"), "utf8")).toBe("secret");
  }
}

describe.each([...new Set([process.platform, "darwin"])])("as on %s", (platform) => {
  beforeEach(() => void vi.spyOn(process, "platform", "get").mockReturnValue(platform));
  afterEach(() => vi.restoreAllMocks());

  test("every way to a file inside gives its real path", async () => {
    const { files, root } = plant();
    const paths = ["./src//file", "in/file", "src/up/in/file", "src/absolute", "no/../src/file"];

    for (const path of [...paths, "/workspace/src/file", join(root, "src/file")]) {
      expect(await files.read(path)).toEqual({
        ok: true,
        path: "src/file",
        bytes: Buffer.from("ok"),
      });
    }
  });

  test("directories and missing files resolve, and nothing is made", async () => {
    const { files, root } = plant();

    expect(await files.resolve("/workspace")).toEqual({ ok: true, path: "." });
    expect(await files.resolve("in/")).toEqual({ ok: true, path: "src" });
    expect(await files.resolve("planned")).toEqual({ ok: true, path: "src/later/file" });
    expect(fs.existsSync(join(root, "src/later"))).toBe(false);
  });

  test("a write makes directories, follows a link inside, and keeps a file's mode", async () => {
    const { files, root } = plant();
    fs.chmodSync(join(root, "src/file"), 0o755);

    expect(await files.write("planned", NEW)).toEqual({
      ok: true,
      path: "src/later/file",
      created: true,
    });
    expect(await files.write("in/file", Buffer.from("x"))).toMatchObject({ created: false });

    expect(fs.readFileSync(join(root, "src/later/file"), "utf8")).toBe("new");
    expect(fs.readFileSync(join(root, "src/file"), "utf8")).toBe("x");
    expect(fs.statSync(join(root, "src/file")).mode & 0o777).toBe(0o755);
  });

  test("paths that lead out, or into .git, are refused", async () => {
    const { files, base } = plant();
    const escapes = [
      "../outside/file",
      "src/up/..",
      "out/file",
      "out-absolute",
      "dangling",
      "a\0b",
    ];
    const absolute = [join(base, "outside/file"), "/workspace/../outside/file", "/workspace2/a"];
    const git = [".git/file", ".GIT/file", "git/file", "made/.Git/config", "src/.git"];

    for (const path of [...escapes, ...absolute, ...git]) {
      const results = [files.resolve(path), files.read(path), files.write(path, NEW)];
      const kinds = (await Promise.all(results)).map(({ kind }) => kind);
      expect(kinds, path).toEqual(["outside", "outside", "outside"]);
    }
    expectUntouched(base);
    expect(fs.existsSync(join(base, "root/made"))).toBe(false);
  });

  test("what is not a regular file is refused without blocking", async () => {
    const { files } = plant();

    for (const path of ["fifo", "src", "", "src/file/below"]) {
      expect((await files.read(path)).kind, path).toBe("not_a_file");
      expect((await files.write(path, NEW)).kind, path).toBe("not_a_file");
    }
    expect((await files.write("new/", NEW)).kind).toBe("not_a_file");
    expect((await files.write("new/file/..", NEW)).kind).toBe("not_a_file");

    for (const path of ["missing", "missing/file", "loop", "x".repeat(300), "a/".repeat(200)]) {
      expect((await files.read(path)).kind, path).toBe("not_found");
    }
  });

  test("a file over 10 MB is refused with the limit", async () => {
    const { files, root } = plant();

    fs.truncateSync(join(root, "src/file"), 10 * 2 ** 20);
    expect((await files.read("src/file")).bytes.length).toBe(10 * 2 ** 20);

    fs.appendFileSync(join(root, "src/file"), "x");
    expect(await files.read("src/file")).toMatchObject({
      kind: "too_large",
      message: expect.stringContaining("10 MB"),
    });
  });
});

test("no path reads or writes outside, and a write lands where it says", async () => {
  const { files, base, root } = plant();
  const name = fc.oneof(
    fc.constantFrom("..", ".", "", "src", "in", "up", "file", "new", "absolute", "planned"),
    fc.constantFrom("..", "root", "outside", "out", "dangling", "git", ".git", "loop", "fifo"),
    fc.constantFrom("src", "in", "up"),
    fc.string({ maxLength: 3 }),
  );
  const paths = fc
    .tuple(fc.constantFrom("", "./", "/workspace/"), fc.array(name, { maxLength: 6 }))
    .map(([prefix, names]) => prefix + names.join("/").replace(/^\/+/, ""));
  const outcomes = new Set();

  const property = fc.asyncProperty(paths, async (path) => {
    expect((await files.read(path)).bytes?.toString()).not.toBe("secret");

    const resolved = await files.resolve(path);
    const written = await files.write(path, Buffer.from(path));
    outcomes.add(written.kind ?? "written");
    expectUntouched(base);
    if (!written.ok) return;

    expect(fs.realpathSync(join(root, written.path))).toBe(`${root}/${written.path}`);
    expect(fs.readFileSync(join(root, written.path), "utf8")).toBe(path);
    expect(resolved).toEqual({ ok: true, path: written.path });
  });

  await fc.assert(property, { seed: 20, numRuns: 500 });
  expect([...outcomes]).toEqual(expect.arrayContaining(["written", "outside", "not_a_file"]));
});

testNeeding("Linux", process.platform === "linux")(
  "a directory swapped for a link during a read never leads out",
  async () => {
    const { files, root } = plant();
    const swap = `console.log(); for (;;) for (const name of ["src", "out"]) {
      fs.renameSync(name, "swapped"); fs.renameSync("swapped", name); }`;
    const swapper = spawn(process.execPath, ["-e", swap], { cwd: root });
    const seen = new Set();

    try {
      await once(swapper.stdout, "data");
      for (let count = 0; count < 2000 || !seen.has("ok"); count++) {
        seen.add((await files.read("swapped/file")).bytes?.toString());
      }
    } finally {
      swapper.kill();
      await once(swapper, "exit");
    }
    expect(seen).not.toContain("secret");
  },
);
