// A project's fix commits, and new commits made from them. The project itself is only read.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { mayHoldInlineTests } from "../../src/ecosystems/inline-tests.js";
import { isTestPath } from "../../src/ecosystems/test-path.js";
import { languageOf } from "./languages.js";

const IDENTITY = ["-c", "user.name=Forge", "-c", "user.email=forge@localhost"];
const MOST_SOURCES = 3;
const MOST_FILES = 8;

/** New texts by path. Null deletes a file. */
export type Edits = Record<string, string | null>;

export interface Fix {
  commit: string;
  parent: string;
  subject: string;
  sources: string[];
  newSources: string[];
  tests: string[];
}

export interface Repository {
  url: string;
  /** Small commits that change source and tests, and whose message matches. Newest first. */
  fixes(from: string, message: RegExp): Fix[];
  paths(commit: string): string[];
  text(commit: string, path: string): string;
  /** The files of `files` with the edits, as a child of `parent`. */
  commit(parent: string, files: string, edits: Edits): string;
}

export function copyRepository(source: string, url: string): Repository {
  execFileSync("git", ["clone", "--quiet", "--bare", "--shared", "--", source, url]);
  const env = { ...process.env, GIT_INDEX_FILE: join(url, "index") };

  const git = (args: string[], input?: string): string =>
    execFileSync("git", [...IDENTITY, ...args], {
      cwd: url,
      env,
      input,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });

  function addsInlineTest({ commit, parent, sources }: Fix): boolean {
    const paths = sources.filter(mayHoldInlineTests);
    if (paths.length === 0) return false;

    return /^\+\s*#\[test\]/m.test(git(["diff", parent, commit, "--", ...paths]));
  }

  function indexLine([path, text]: [string, string | null]): string {
    if (text === null) return `0 ${"0".repeat(40)}\t${path}\n`;
    return `100644 ${git(["hash-object", "-w", "--stdin"], text).trim()}\t${path}\n`;
  }

  return {
    url,
    paths: (commit) => git(["ls-tree", "-rz", "--name-only", commit]).split("\0").filter(Boolean),
    text: (commit, path) => git(["show", `${commit}:${path}`]),

    fixes(from, message) {
      const format = ["--format=%x00%H %P%x01%B%x01", "--name-status", "--no-renames"];
      const entries = git(["log", "--no-merges", "--min-parents=1", ...format, from, "--"]);

      return entries
        .split("\0")
        .slice(1)
        .flatMap((entry) => fixOf(entry, message) ?? [])
        .filter((fix) => fix.tests.length > 0 || addsInlineTest(fix));
    },

    commit(parent, files, edits) {
      git(["read-tree", files]);
      git(["update-index", "--index-info"], Object.entries(edits).map(indexLine).join(""));

      const tree = git(["write-tree"]).trim();
      const commit = git(["commit-tree", tree, "-p", parent, "-m", "Change"]).trim();
      git(["update-ref", `refs/heads/${commit}-made`, commit]);
      return commit;
    },
  };
}

function fixOf(entry: string, wanted: RegExp): Fix | undefined {
  const [ids = "", message = "", listing = ""] = entry.split("\x01");
  const [commit = "", parent = ""] = ids.split(" ");
  const files = [...listing.matchAll(/^(\w)\t(.+)$/gm)].map(([, status, path = ""]) => ({
    status,
    path,
  }));

  const code = files.filter(({ path }) => languageOf(path));
  const sources = code.filter(({ path, status }) => status === "M" && !isTestPath(path));
  const tests = code.filter(({ path, status }) => status !== "D" && isTestPath(path));

  const isSmall = sources.length <= MOST_SOURCES && files.length <= MOST_FILES;
  if (sources.length === 0 || !isSmall || !wanted.test(message)) return undefined;

  return {
    commit,
    parent,
    subject: message.split("\n", 1).join(""),
    sources: sources.map(({ path }) => path),
    newSources: code.flatMap(({ path, status }) =>
      status === "A" && !isTestPath(path) ? path : [],
    ),
    tests: tests.map(({ path }) => path),
  };
}
