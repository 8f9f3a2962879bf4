import { XMLParser } from "fast-xml-parser";

const PROPERTIES = ["maven.compiler.release", "maven.compiler.source", "java.version"];

/** The version of Java that a pom compiles for. 1.8 is 8. */
export function releaseOf(pom: string): string | undefined {
  try {
    return releasesIn(new XMLParser({ parseTagValue: false }).parse(pom))[0];
  } catch {
    // Maven's own complaint explains a broken pom best.
    return undefined;
  }
}

function releasesIn(element: unknown): string[] {
  if (typeof element !== "object" || element === null) return [];

  return Object.entries(element).flatMap(([name, value]) =>
    PROPERTIES.includes(name)
      ? [value].flat().flatMap((text) => /^(?:1\.)?(\d+)$/.exec(String(text))?.[1] ?? [])
      : releasesIn(value),
  );
}
