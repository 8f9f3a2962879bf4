// The targets of make and the recipes of just, as scripts.
import { posix } from "node:path";
import { left, type Reading } from "../../ecosystems/shared/ci.js";
import { quote } from "../../ecosystems/shared/package.js";
import type { Tree } from "../../ecosystems/shared/tree.js";
import { CI_VALUE, type Values } from "./workflows.js";

const FILES = {
  make: ["GNUmakefile", "makefile", "Makefile"],
  just: ["justfile", "Justfile", ".justfile"],
};
type Program = keyof typeof FILES;

/** These count even if no workflow calls them. */
const USUAL = /^(?:tests?|check|lint|type-?check|(?:fmt|format)[-_]check|check[-_](?:fmt|format))$/;

const VARIABLE = /^(export +)?([A-Za-z_][\w-]*) *(?:[:?]|::)?= *(.*)$/;
const RULE = /^@?([^\s:=#][^:#]*?) *::?(?!=)([^;#]*)(?:;(.*))?/;
const REFERENCE = {
  make: /\$\$|\$[({]([\w-]+)[)}]|\$[@<^*]/g,
  just: /\{\{ *([^}]*?) *\}\}/g,
};
const BUILT_IN: Values = { MAKE: "make", CC: "cc", CXX: "c++", AR: "ar", RM: "rm -f", CURDIR: "." };
const DEEPEST_VARIABLE = 5;
const LONGEST_LINE = 4000;

interface Rule {
  needs: string[];
  lines: string[];
}

interface Rules {
  file: string;
  rules: Map<string, Rule>;
  variables: Map<string, string>;
}

export function isTargetRunner(word: string): word is Program {
  return Object.hasOwn(FILES, word);
}

/** The calls of the usual targets in the repository's root. */
export async function usualTargets(tree: Tree): Promise<{ source: string; script: string }[]> {
  const found = [];
  for (const program of ["make", "just"] as const) {
    const { file = "", rules } = (await readRules(tree, ".", program)) ?? {};
    const names = [...(rules?.keys() ?? [])].filter((name) => USUAL.test(name));
    found.push(...names.map((name) => ({ source: file, script: `${program} ${name}` })));
  }
  return found;
}

export async function readTarget(
  tree: Tree,
  dir: string,
  program: Program,
  args: readonly string[],
): Promise<Reading> {
  const name = [program, ...args].join(" ");
  const at = args.indexOf("-C");
  if (at !== -1) {
    const rest = args.filter((_, index) => index !== at && index !== at + 1).map(quote);
    const script = `cd ${quote(args[at + 1] ?? ".")} && ${[program, ...rest].join(" ")}`;
    return { kind: "wrapper", name: `${program} -C`, script };
  }

  const found = await readRules(tree, dir, program);
  if (!found) return left("elsewhere");

  const given = args.flatMap((it) => (/^\w+=/.test(it) ? [it.split(/=(.*)/s)] : []));
  for (const [key = "", value = ""] of given) found.variables.set(key, value);

  const named = args.filter((it) => !/^[-\d]|=/.test(it));
  const targets = named.length > 0 ? named : [...found.rules.keys()].slice(0, 1);
  const call = (target: string): string =>
    [program, target, ...args.filter((it) => /^\w+=/.test(it))].map(quote).join(" ");
  if (targets.length > 1) return { kind: "wrapper", name, script: targets.map(call).join("\n") };

  const [target = ""] = targets;
  const rule = found.rules.get(target);
  if (!rule) return left("no_check");

  // Each line has a shell of its own, so one's `cd` does not reach the next.
  const back = (line: string): string[] => (/\bcd /.test(line) ? [line, "cd -"] : [line]);
  const script = [
    ...expand(rule.needs.join(" "), found, program)
      .split(/\s+/)
      .filter((it) => found.rules.has(it))
      .map(call),
    ...rule.lines.flatMap((line) => back(expand(line, found, program).replace(/^[@+]+\s*/, ""))),
  ].filter((line) => !line.startsWith("-"));

  // just is seldom installed, and a recipe's lines do without it.
  const command = program === "make" ? call(target) : undefined;
  return { kind: "wrapper", name: `${program} ${target}`, script: script.join("\n"), command };
}

async function readRules(tree: Tree, dir: string, program: Program): Promise<Rules | undefined> {
  const name = FILES[program].find((it) => tree.has(dir, it));
  if (!name) return undefined;

  const text = (await tree.text(dir, name)).replace(/\r\n/g, "\n").replace(/\\\n\s*/g, " ");
  const found: Rules = { file: posix.join(dir, name), rules: new Map(), variables: new Map() };
  let current: Rule[] = [];

  for (const line of text.split("\n").map((it) => it.slice(0, LONGEST_LINE))) {
    if ((program === "make" ? /^\t/ : /^[ \t]/).test(line)) {
      for (const rule of current) rule.lines.push(line.trim());
      continue;
    }

    const [, , variable, value = ""] = VARIABLE.exec(line.trim()) ?? [];
    const [, head, needs = "", inline] = (!variable && RULE.exec(line)) || [];
    if (variable) {
      const bare = value.replace(/\s+#.*/, "").trim();
      found.variables.set(
        variable,
        program === "just" ? bare.replace(/^(["'])(.*)\1$/, "$2") : bare,
      );
    }
    if (head) current = addRules(found, program, head, needs, inline);
  }
  return found;
}

function addRules(
  found: Rules,
  program: Program,
  head: string,
  needs: string,
  inline: string | undefined,
): Rule[] {
  const [first = "", ...others] = expand(head, found, program).split(/\s+/);

  // After a recipe's name come its parameters, which a plain call leaves at their defaults.
  for (const parameter of program === "just" ? others : []) {
    const [name = "", value = ""] = parameter.replace(/^[*+$]+|["']/g, "").split("=");
    found.variables.set(name, value);
  }

  const names = program === "make" ? [first, ...others] : [first];
  return names
    .filter((name) => !/^\.|%/.test(name))
    .map((name) => {
      const rule = found.rules.get(name) ?? { needs: [], lines: [] };
      if (!needs.includes("=")) rule.needs.push(needs);
      if (inline) rule.lines.push(inline.trim());
      found.rules.set(name, rule);
      return rule;
    });
}

/** A function of make's becomes a substitution of the shell's, which is as much as reading needs. */
function expand(text: string, found: Rules, program: Program, depth = 0): string {
  if (/^@?\$\((?:info|warning) /.test(text)) return "";

  const expanded = text.replace(REFERENCE[program], (whole, name: string | undefined) => {
    if (name === undefined) return whole === "$$" ? "$" : "$_";

    const value = found.variables.get(name) ?? BUILT_IN[name];
    if (value === undefined) return program === "make" ? "" : CI_VALUE;
    return depth < DEEPEST_VARIABLE ? expand(value, found, program, depth + 1) : "";
  });
  return expanded.slice(0, LONGEST_LINE).replaceAll("$(shell ", "$(");
}
