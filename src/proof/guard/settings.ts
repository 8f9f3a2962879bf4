// Reads a configuration file of any common format as a flat list of settings.
import { XMLParser } from "fast-xml-parser";
import { visit } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import { z } from "zod";
import { grammarOf } from "../../ecosystems/formats.js";
import { type Branch, readTree, type Tree } from "../../syntax/tree.js";
import { TOOL_SETTINGS } from "./knowledge.js";
import { termOf } from "./terms.js";

/** A list gives one setting for each item. The key is dotted, and holds no list positions. */
export interface Setting {
  key: string;
  value: string;
  /** The YAML or TOML table that holds it, which tells the items of a list apart. */
  table?: object;
}

const DEEPEST = 12;

/** Undefined when the text cannot be parsed. */
export async function settingsIn(path: string, text: string): Promise<Setting[] | undefined> {
  try {
    if (/\.ya?ml$/.test(path))
      return flatten(parseYaml(text, { logLevel: "error", uniqueKeys: false }), []);
    if (path.endsWith(".toml")) return flatten(parseToml(text), []);
    if (path.endsWith(".xml")) return fromXml(text);
    if (/\.jsonc?$/.test(path)) return fromJson(text);
  } catch {
    return undefined;
  }

  const grammar = grammarOf(path);
  if (grammar) {
    const tree = await readTree(grammar, text);
    return tree && fromScript(tree);
  }

  if (text.trimStart().startsWith("{")) return fromJson(text);
  if (/(?:\.ini|\.cfg|rc|\.flake8)$/.test(path)) return fromIni(text);

  const key = path.endsWith("ignore") ? "ignore" : "run";
  return meaningfulLines(text).map((line) => ({ key, value: line.trim() }));
}

function meaningfulLines(text: string): string[] {
  return text.split(/\r?\n/).filter((line) => /^\s*[^\s#;]/.test(line));
}

function flatten(value: unknown, keys: string[], depth = 0): Setting[] {
  if (value === null || value === undefined || depth > DEEPEST) return [];
  if (Array.isArray(value)) return value.flatMap((item) => flatten(item, keys, depth + 1));
  if (typeof value !== "object") return [{ key: keys.join("."), value: String(value) }];

  return Object.entries(value).flatMap(([key, item]) =>
    flatten(item, [...keys, key], depth + 1).map((setting) => ({ table: value, ...setting })),
  );
}

/** With or without comments. A value keeps its backslashes, so that its line can be found. */
function fromJson(text: string): Setting[] {
  const settings: Setting[] = [];

  visit(text, {
    onLiteralValue(value, offset, length, _line, _column, pathOf) {
      if (value === null) return;

      const keys = pathOf()
        .slice(0, 2 * DEEPEST)
        .filter((key) => typeof key === "string");
      const written = text.slice(offset, offset + length);
      settings.push({
        key: keys.join("."),
        value: written.replace(/^"|"$/g, "").replaceAll('\\"', '"'),
      });
    },
  });
  return settings;
}

/** The object literals of a script, which is never run. */
function fromScript({ branches, leaves }: Tree): Setting[] {
  const keys = new Map<Branch | undefined, string[]>();
  const bare = (index: number): string => {
    const leaf = leaves[index];
    return leaf ? termOf(leaf).text.replace(/^"|"$/g, "") : "";
  };

  return branches.flatMap((branch) => {
    const { type, parent, first } = branch;
    const around = keys.get(parent) ?? [];
    keys.set(branch, type === "pair" ? [...around, bare(first)].slice(0, 2 * DEEPEST) : around);

    const isKey = parent?.type === "pair" && parent.first === first;
    const isValue = branch.isNamed && /^(?:\w*string|regex|number|true|false)$/.test(type);
    return isValue && !isKey ? { key: around.join("."), value: bare(first) } : [];
  });
}

function fromIni(text: string): Setting[] {
  let section = "";
  let name = "";

  return meaningfulLines(text).flatMap((line) => {
    if (line.startsWith("[")) {
      section = line.trim().slice(1, -1);
      return [];
    }

    const assignment = /^([\w.-]+) *[=:]/.exec(line);
    name = assignment?.[1] ?? name;

    const values = line.slice(assignment?.[0].length).split(" #", 1)[0]?.split(",") ?? [];
    return values
      .filter((value) => value.trim())
      .map((value) => ({ key: `${section}.${name}`, value: value.trim() }));
  });
}

const NAMED_BY = new Map(
  TOOL_SETTINGS.flatMap(({ namedElements }) => Object.entries(namedElements)),
);

/** In order. Each is `{ name: children }`, or `{ "#text": text }`. */
type XmlNodes = Record<string, string | XmlNodes>[];
const XmlNodes: z.ZodType<XmlNodes> = z.lazy(() =>
  z.array(z.record(z.string(), z.union([z.string(), XmlNodes]))),
);

function fromXml(text: string): Setting[] {
  const parser = new XMLParser({
    preserveOrder: true,
    parseTagValue: false,
    processEntities: false,
    ignoreDeclaration: true,
    ignorePiTags: true,
  });
  return flattenXml(XmlNodes.parse(parser.parse(text)), []);
}

/** An element such as a plugin is keyed by the child that names it. */
function flattenXml(nodes: XmlNodes, keys: string[]): Setting[] {
  const children = nodes.flatMap((node) => Object.entries(node));
  const naming = children.find(([name]) => name === NAMED_BY.get(keys.at(-1) ?? ""));
  const title = Array.isArray(naming?.[1]) && naming[1][0]?.["#text"];
  const own = typeof title === "string" ? keys.with(-1, title) : keys;

  return children
    .filter((child) => child !== naming)
    .flatMap(([name, content]) =>
      typeof content === "string"
        ? { key: own.slice(0, DEEPEST).join("."), value: content }
        : flattenXml(content, [...own, name]),
    );
}
