// Reads a configuration file of any common format as a flat list of settings.
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import { textAt } from "./spans.js";
import { lex } from "./tokens.js";

/** A list gives one setting for each item. The key is dotted, and holds no list positions. */
export interface Setting {
  key: string;
  value: string;
  /** The YAML or TOML table that holds it, which tells the items of a list apart. */
  table?: object;
}

const DEEPEST = 12;

/** Undefined when the text cannot be parsed. */
export function settingsIn(path: string, text: string): Setting[] | undefined {
  try {
    if (/\.ya?ml$/.test(path))
      return flatten(parseYaml(text, { logLevel: "error", uniqueKeys: false }), []);
    if (path.endsWith(".toml")) return flatten(parseToml(text), []);
  } catch {
    return undefined;
  }

  if (path.endsWith(".xml")) return fromXml(text);
  if (/\.(?:jsonc?|[cm]?[jt]s)$/.test(path) || text.trimStart().startsWith("{"))
    return fromScript(text);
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

/** JSON with comments, and the object literals of a script, which is never run. */
function fromScript(text: string): Setting[] {
  const source = lex(text, "js");
  const settings: Setting[] = [];
  const keys: (string | undefined)[] = [undefined];

  for (const [index, token] of source.tokens.entries()) {
    const value = token.text.replace(/^"|"$/g, "");

    if (token.partner !== undefined) {
      if (token.partner > index) keys.push(undefined);
      else keys.pop();
    } else if (textAt(source, index + 1) === ":") {
      keys[keys.length - 1] = value;
    } else if (token.text === ",") {
      keys[keys.length - 1] = undefined;
    } else if (
      token.kind === "string" ||
      token.kind === "number" ||
      /^(?:true|false)$/.test(value)
    ) {
      settings.push({
        key: keys
          .slice(0, 2 * DEEPEST)
          .filter(Boolean)
          .join("."),
        value,
      });
    }
  }
  return settings;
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

/** A Maven plugin's settings are keyed by its artifact. */
function fromXml(text: string): Setting[] {
  const settings: Setting[] = [];
  const keys: string[] = [];

  for (const [, closing, name, rest = "", content = ""] of text.matchAll(
    /<!--[\s\S]*?(?:-->|$)|<(\/?)([\w.:-]{1,80})([^<>]{0,500})>([^<]*)/g,
  )) {
    if (!name || rest.endsWith("/")) continue;

    if (closing) keys.pop();
    else keys.push(name);

    const value = closing ? "" : content.trim();
    if (name === "artifactId" && value && keys.at(-2) === "plugin") keys[keys.length - 2] = value;
    else if (value) settings.push({ key: keys.slice(0, DEEPEST).join("."), value });
  }
  return settings;
}
