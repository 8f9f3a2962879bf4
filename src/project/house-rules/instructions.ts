// The files in which a repository instructs coding agents, whichever agent they were written for.
import { posix } from "node:path";
import { normaliseText } from "../../text/text-file.js";
import { clip } from "../../text/truncate.js";

export interface RuleDocument {
  path: string;
  text: string;
}

export interface Instructions extends RuleDocument {
  /** The files that they are about. Empty where they hold throughout. */
  globs: string[];
}

export interface RuleReader {
  files: readonly string[];
  read(path: string): Promise<string | undefined>;
}

/** In order of weight. */
const ROOT_FILES = [
  /^AGENTS?\.md$/i,
  /^(?:\.claude\/)?CLAUDE\.md$/i,
  /^\.github\/copilot-instructions\.md$/i,
  /^(?:GEMINI|QWEN|CONVENTIONS|\.junie\/guidelines)\.md$/i,
  /^\.(?:(?:cursor|windsurf|cline|roo)?rules|goosehints)$/,
  /^\.github\/instructions\/.+\.instructions\.md$/,
  /^\.(?:(?:claude|cursor|windsurf|roo|amazonq|continue|augment)\/rules|clinerules|kiro\/steering)\/.+\.mdc?$/,
];

const MOST_FILES = 40;
const MOST_IMPORT_DEPTH = 5;
const FRONT_MATTER = /^---\n((?:.*\n)*?)---(?:\n|$)/;
const ALWAYS = /^(?:alwaysApply: *true|trigger: *always_on|inclusion: *always)\b/m;
const ON_REQUEST = /^(?:alwaysApply: *false|(?:trigger|inclusion): *(?:manual|model_decision))\b/m;
const GLOBS = /^(?:globs|applyTo|paths|fileMatchPattern):(.*(?:\n *- .*)*)/m;
const CODE = /^ *(```|~~~)[\s\S]*?^ *\1|`[^`\n]*`/gm;
const IMPORT = /(?<![\w@/])@([\w./-]*\w)/g;

/** Those at the root, without the rules that their agent loads only on request. */
export async function findInstructions(source: RuleReader): Promise<Instructions[]> {
  const paths = ROOT_FILES.flatMap((name) => source.files.filter((path) => name.test(path)));
  const found: Instructions[] = [];

  for (const path of paths.slice(0, MOST_FILES)) {
    const { head, text } = await readParts(source, path);
    const globs = ALWAYS.test(head) ? [] : globsIn(head);
    if (!text || (globs.length === 0 && ON_REQUEST.test(head))) continue;

    found.push({ path, text, globs: globs.some((it) => /^\*\*(?:\/\*)?$/.test(it)) ? [] : globs });
  }
  return found;
}

/** Each document and then what it imports, each text once, in `limit` characters together. */
export async function withImports(
  source: RuleReader,
  documents: readonly RuleDocument[],
  limit: number,
): Promise<RuleDocument[]> {
  const seen = new Set(documents.map(({ path }) => path));
  const all: RuleDocument[] = [];

  async function add({ path, text }: RuleDocument, depth: number): Promise<void> {
    // Git gives a symbolic link as the path that it points to.
    const link = /^\S+$/.test(text) ? resolve(source, path, text) : undefined;
    const names = [...text.replace(CODE, "").matchAll(IMPORT)].map(([, name = ""]) => name);
    const imports = link ? [link] : names.flatMap((name) => resolve(source, path, name) ?? []);

    const onlyPoints = link || (imports.length > 0 && !text.replace(IMPORT, "").trim());
    if (text && !onlyPoints && !all.some((it) => it.text === text)) all.push({ path, text });

    for (const next of depth < MOST_IMPORT_DEPTH ? imports : []) {
      if (seen.has(next) || seen.size >= 2 * MOST_FILES) continue;

      seen.add(next);
      await add({ path: next, text: (await readParts(source, next)).text }, depth + 1);
    }
  }

  for (const document of documents) await add(document, 0);
  return fitted(all, limit);
}

/** Only a file of the repository can be imported, so `@alice` and `@~/notes.md` stay words. */
function resolve({ files }: RuleReader, from: string, name: string): string | undefined {
  const candidates = [posix.join(posix.dirname(from), name), posix.normalize(name)];
  return candidates.find((path) => files.includes(path));
}

async function readParts(
  source: RuleReader,
  path: string,
): Promise<{ head: string; text: string }> {
  const whole = normaliseText((await source.read(path)) ?? "").trim();
  const [matter = "", head = ""] = FRONT_MATTER.exec(whole) ?? [];

  return /^\w+:/m.test(head)
    ? { head, text: whole.slice(matter.length).trim() }
    : { head: "", text: whole };
}

/** Not read as YAML, since Cursor's `globs: *.ts,*.js` is none. */
function globsIn(head: string): string[] {
  const value = GLOBS.exec(head)?.[1] ?? "";
  return (value.match(/(?:\{[^{}]*\}|[^\s,"'[\]])+/g) ?? []).filter((it) => it !== "-");
}

/** Short documents go first, and leave their unused share to the long ones. */
function fitted(documents: RuleDocument[], limit: number): RuleDocument[] {
  const shares = new Map<RuleDocument, number>();
  let room = limit;

  for (const document of documents.toSorted((a, b) => a.text.length - b.text.length)) {
    const share = Math.min(
      document.text.length,
      Math.floor(room / (documents.length - shares.size)),
    );
    shares.set(document, share);
    room -= share;
  }
  return documents.map((it) => ({ path: it.path, text: clip(it.text, shares.get(it) ?? 0) }));
}
