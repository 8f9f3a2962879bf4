// JUnit XML, which nearly every runner can write.
import { XMLParser, XMLValidator } from "fast-xml-parser";
import { z } from "zod";
import { messageOf } from "../../domain/errors.js";
import type { ReportedTest, TestStatus } from "../../domain/ledger.js";
import { decodeText } from "../../text/decode.js";
import { relativePath } from "./output/paths.js";

export interface XmlCase extends ReportedTest {
  /** Without its class or suites. */
  title: string;
}

/** `problem` follows the file's name in a sentence. */
export type XmlReport = { ok: true; cases: XmlCase[] } | { ok: false; problem: string };

const attributesSchema = z.record(z.string(), z.string());
type Attributes = z.infer<typeof attributesSchema>;

/** The parser's form: `{ tag: children, ":@": attributes }`. */
const nodesSchema = z.array(z.record(z.string(), z.unknown()));

interface Element {
  tag: string;
  attributes: Attributes;
  children: unknown;
}

const SUITES = ["testsuites", "testsuite"];
const UNREAD = ["system-out", "system-err", "failure", "error", "skipped", "properties"];

export function readXmlReport(bytes: Buffer, root: string): XmlReport {
  const text = decodeText(bytes).trimStart();
  const validity = XMLValidator.validate(text);
  if (validity !== true)
    return { ok: false, problem: `is not well-formed XML: ${validity.err.msg}` };

  try {
    const suites = elementsOf(parse(text)).filter(({ tag }) => SUITES.includes(tag));
    if (suites.length === 0) return { ok: false, problem: "is XML, but holds no <testsuite>" };

    return { ok: true, cases: suites.flatMap((suite) => casesIn(suite, [], undefined, root)) };
  } catch (error) {
    return { ok: false, problem: `cannot be read: ${messageOf(error)}` };
  }
}

function parse(text: string): unknown {
  return new XMLParser({
    preserveOrder: true,
    ignoreAttributes: false,
    attributeNamePrefix: "",
    parseTagValue: false,
    htmlEntities: true,
    stopNodes: UNREAD.map((tag) => `*.${tag}`),
  }).parse(text);
}

function elementsOf(nodes: unknown): Element[] {
  return nodesSchema.parse(nodes).flatMap(({ ":@": attributes = {}, ...rest }) =>
    Object.entries(rest).map(([tag, children]) => ({
      tag,
      attributes: attributesSchema.parse(attributes),
      children,
    })),
  );
}

function casesIn(
  { tag, attributes, children }: Element,
  around: readonly string[],
  outerFile: string | undefined,
  root: string,
): XmlCase[] {
  const { name = "", failures, errors } = attributes;
  const suites = tag === "testsuite" && name ? [...around, name] : around;
  const file = attributes.file ?? outerFile;
  const inside = elementsOf(children);

  const cases = inside.flatMap((it) => {
    if (SUITES.includes(it.tag)) return casesIn(it, suites, file, root);
    return it.tag === "testcase" ? [caseOf(it, suites, file, root)] : [];
  });

  // A suite can fail outside its tests, as when it does not load. Some count a retried test too.
  const isUnexplained =
    tag === "testsuite" &&
    Number(failures ?? 0) + Number(errors ?? 0) > 0 &&
    !cases.some(({ result }) => result === "failed") &&
    !inside.some(wasRetried);
  if (!isUnexplained && !inside.some(isFailure)) return cases;

  const title = suites.join(" > ") || tag;
  return [...cases, { name: title, title, result: "failed" }];
}

function caseOf(
  { attributes, children }: Element,
  suites: readonly string[],
  outerFile: string | undefined,
  root: string,
): XmlCase {
  const { name: title = "", classname = "", file = outerFile } = attributes;
  const own = classname && classname !== title ? `${classname}.${title}` : title;

  // Most writers repeat the suite in the class. Where they do not, only the suite tells tests apart.
  const name = [...suites.filter((suite) => !own.includes(suite)), own].join(" > ");

  return {
    ...(file && { file: relativePath(file, root) }),
    name: name.replaceAll(`${root}/`, ""),
    title,
    result: resultOf(attributes, elementsOf(children)),
  };
}

function resultOf({ status = "" }: Attributes, inside: readonly Element[]): TestStatus {
  if (inside.some(isFailure) || /^(?:fail(?:ed|ure)?|error)$/.test(status)) return "failed";

  const isSkipped = inside.some(({ tag }) => tag === "skipped");
  return isSkipped || /^(?:notrun|disabled|skipped)$/.test(status) ? "skipped" : "passed";
}

function isFailure({ tag }: Element): boolean {
  return tag === "failure" || tag === "error";
}

function wasRetried({ tag, children }: Element): boolean {
  return tag === "testcase" && elementsOf(children).some((it) => it.tag.startsWith("flaky"));
}
