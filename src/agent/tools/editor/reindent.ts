/** One line's indentation as the model gave it, and as the file has it. */
interface IndentPair {
  given: string;
  real: string;
}

/**
 * Fits `newLines` to the file, given that `oldLines` matched `realLines` only loosely. A line that
 * the model left alone is taken from the file; the others get the file's indentation.
 */
export function fitLines(newLines: string[], oldLines: string[], realLines: string[]): string[] {
  const untouched = new Map<string, string[]>();
  for (const [index, line] of [...oldLines.entries()].reverse()) {
    const same = untouched.get(line) ?? [];
    same.push(realLines[index] ?? line);
    untouched.set(line, same);
  }

  const pairs = oldLines.map((line, index) =>
    line.trim() === "" ? undefined : { given: indentOf(line), real: indentOf(realLines[index]) },
  );
  const translate = indentTranslator(reliablePairs(pairs), newLines);

  return newLines.map((line, index) => {
    const real = untouched.get(line)?.pop();
    if (real !== undefined) return real;
    if (line.trim() === "") return "";

    const given = indentOf(line);
    const pair = pairs[index];
    return (pair?.given === given ? pair.real : translate(given)) + line.slice(given.length);
  });
}

/** A quote often starts at the first word, so a bare first line says nothing about the others. */
function reliablePairs(pairs: (IndentPair | undefined)[]): IndentPair[] {
  const all = pairs.filter((pair) => pair !== undefined);
  const rest = all.slice(1);
  const restIsExact = rest.length > 0 && rest.every((pair) => pair.given === pair.real);
  return all[0]?.given === "" && restIsExact ? rest : all;
}

function indentTranslator(pairs: IndentPair[], newLines: string[]): (given: string) => string {
  const sorted = pairs.toSorted((a, b) => a.given.length - b.given.length);
  const [shallowest, deepest] = [sorted[0], sorted.at(-1)];
  if (!shallowest || !deepest || pairs.every((pair) => pair.given === pair.real)) {
    return (given) => given;
  }

  const known = new Map(pairs.map((pair) => [pair.given, pair.real]));
  const scale = scaleOf(shallowest, deepest, newLines);

  return (given) => {
    const depth = (given.length - shallowest.given.length) * scale;
    const width = Math.max(0, shallowest.real.length + Math.round(depth));
    return known.get(given) ?? (deepest.real[0] ?? given[0] ?? " ").repeat(width);
  };
}

/** How many of the file's indentation characters stand for one of the model's. */
function scaleOf(shallowest: IndentPair, deepest: IndentPair, newLines: string[]): number {
  const givenSpread = deepest.given.length - shallowest.given.length;
  const realSpread = deepest.real.length - shallowest.real.length;
  if (givenSpread > 0 && realSpread > 0) return realSpread / givenSpread;

  const { given, real } = deepest;
  if (given !== "" && real !== "") return given[0] === real[0] ? 1 : real.length / given.length;

  const firstStep = newLines.map(indentOf).find((indent) => indent.startsWith(" "));
  return real.startsWith("\t") && firstStep ? 1 / firstStep.length : 1;
}

function indentOf(line = ""): string {
  return /^[ \t]*/.exec(line)?.[0] ?? "";
}
