import { rgPath } from "@vscode/ripgrep";
import type { ConfinedFiles } from "./files.js";
import { NEUTRAL_GIT } from "./host-git.js";
import { readOnly, type Site } from "./site.js";
import type { Checkout, RunOptions } from "./workspace.js";

type SearchResult = Awaited<ReturnType<Checkout["search"]>>;

const MAX_MATCHES = 1000;
const MAX_COLUMNS = 300;
const MAX_QUERY_LENGTH = 10_000;
const MAX_OUTPUT_BYTES = 16 * 2 ** 20;

/** The script's exit code for a path that is neither a file nor a directory. */
const NO_SUCH_PATH = 3;

const SEARCH = `
rg=$1 snapshots=$2 query=$3 path=./$4
dependencies=$snapshots/dependencies
[ -f "$path" ] || [ -d "$path" ] || exit ${NO_SUCH_PATH}

options=(--no-config --crlf --engine=auto --hidden --no-ignore-dot --no-ignore-exclude --no-ignore-global)
options+=(--sort=path --with-filename --line-number --null --no-messages '--glob=!.git')
options+=(--max-columns=${MAX_COLUMNS} --max-columns-preview)
[ -e .git ] || options+=(--no-require-git)

# Grep drops the patterns that are not UTF-8, which ripgrep would refuse.
while IFS= read -r pattern; do
  options+=("--glob=!$pattern")
done < <(grep -ax '.*' "$dependencies")

# Exit code 2 on an empty input means that the query does not compile.
"$rg" --no-config --crlf --engine=auto --regexp="$query" /dev/null 2> /dev/null
if [ $? = 2 ]; then options+=(--fixed-strings); fi

"$rg" "\${options[@]}" --regexp="$query" "\${path%/.}" | head -n ${MAX_MATCHES + 1}

# Ripgrep knows the ignore rules, but not which files are tracked in spite of them.
git --git-dir="$snapshots" --work-tree=. --literal-pathspecs ls-files -z --cached --ignored \\
  --exclude-standard --exclude-from="$dependencies" -- "$path" 2> /dev/null |
  while IFS= read -r -d '' file; do
    if [ -f "$file" ] && [ ! -L "$file" ]; then printf './%s\\0' "$file"; fi
  done |
  xargs -0 "$rg" "\${options[@]}" --regexp="$query" /dev/null 2> /dev/null |
  head -n ${MAX_MATCHES + 1}
`;

export async function search(
  site: Site,
  files: ConfinedFiles,
  query: string,
  path: string | undefined,
  options: RunOptions,
): Promise<SearchResult> {
  if (/[\0\r\n]/.test(query) || query.length > MAX_QUERY_LENGTH) {
    return { ok: false, message: "A search matches within one line. Give a shorter query." };
  }

  const place = await files.resolve(path ?? ".");
  if (!place.ok) return { ok: false, message: place.message };

  const { sandbox } = site;
  const ripgrep = { source: rgPath, target: "/forge/rg", writable: false };

  const result = await sandbox.run({
    script: SEARCH,
    args: [sandbox.locate(ripgrep), sandbox.locate(site.snapshots), query, place.path],
    env: NEUTRAL_GIT,
    mounts: [readOnly(site.work), readOnly(site.snapshots), ripgrep, ...site.borrowed],
    cwd: sandbox.locate(site.work),
    timeoutMs: options.timeoutMs,
    signal: options.signal,
    stdoutLimit: MAX_OUTPUT_BYTES,
  });

  if (result.ending !== "exited") {
    return { ok: false, message: "The search did not finish. Narrow it with a path." };
  }
  if (result.exitCode === NO_SUCH_PATH) {
    return { ok: false, message: `${JSON.stringify(place.path)} does not exist. Check the path.` };
  }
  if (result.stdout.length === 0 && result.output.trim() !== "") {
    return { ok: false, message: `The search failed: ${result.output.trim().slice(0, 1000)}` };
  }

  const matches = matchesIn(result.stdout.toString());
  const truncated = result.stdout.toString().split("\n").length > MAX_MATCHES + 1;
  return { ok: true, lines: matches.slice(0, MAX_MATCHES), truncated };
}

/**
 * A match is "./PATH", a NUL, "LINE:TEXT" and a line break. A path may hold line breaks too. What
 * else ripgrep prints, its notes on binary files, has no NUL and also starts with "./".
 */
function matchesIn(output: string): string[] {
  const matches = `\n${output}`.split("\n./").flatMap((record) => {
    const end = record.indexOf("\0");
    if (end === -1) return [];

    const path = record.slice(0, end);
    const [match = ""] = record.slice(end + 1).split(/\r?\n|\r$/, 1);
    return [{ line: `${path}:${match}`, order: Buffer.from(path.replaceAll("/", "\0")) }];
  });

  // The two searches overlap when the path is itself ignored.
  return [...new Set(matches.sort((a, b) => a.order.compare(b.order)).map(({ line }) => line))];
}
