// JavaScript that parses, imports its neighbours and compresses about as well as people's does.

const VERBS = "parse load merge render encode check resolve format retry watch split index";
const NOUNS =
  "header invoice session cursor route token schema account payment report stream ledger " +
  "profile message window socket archive filter budget policy";

export type Random = (below: number) => number;

/** Park and Miller's generator: the same seed gives the same project on every machine. */
export function seeded(seed: number): Random {
  let state = seed;
  return (below) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % below;
  };
}

function pick(words: string, random: Random): string {
  const all = words.split(" ");
  return all[random(all.length)] ?? "";
}

function functionText(random: Random): string {
  const [verb, noun, part] = [pick(VERBS, random), pick(NOUNS, random), pick(NOUNS, random)];
  const name = `${verb}${noun[0]?.toUpperCase()}${noun.slice(1)}${random(100_000)}`;

  return `/** Will ${verb} each ${part} of the ${noun}. */
exports.${name} = function ${name}(${noun}s, limit = ${random(10_000)}) {
  const found = ${noun}s.filter((it) => it.${part}.length > ${random(100)});
  if (found.length > limit) throw new Error("E${random(2 ** 30).toString(36)}: too many");
  return found.map((it) => it.${pick(NOUNS, random)});
};
`;
}

export function moduleText(random: Random, imports: readonly string[], bytes: number): string {
  let text = imports.map((name, at) => `const used${at} = require("${name}");\n`).join("");
  while (text.length < bytes) text += `\n${functionText(random)}`;
  return text;
}
