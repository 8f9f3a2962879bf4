// What a project's checks need besides its own files: submodules and services.
import { SERVICE_NAMES } from "../../config/repository-services.js";
import type { Project } from "../../project/project.js";
import { unknownServices } from "../../project/services/wanted.js";
import { describeMissing } from "../../workspace/submodules.js";
import type { MissingSubmodule } from "../../workspace/workspace.js";
import { type Examine, ok, warn } from "./check.js";

const LACKS_A_FILE =
  /no such file|ENOENT|not ?found|can(?:not|'t) (?:find|open|load)|does not (?:exist|contain)|No module named/i;

/** The usual ports of the servers that tests talk to. */
const SERVERS: Readonly<Record<string, string>> = {
  5432: "postgres",
  6379: "redis",
  3306: "MySQL",
  5672: "RabbitMQ",
  9092: "Kafka",
  9200: "Elasticsearch",
  11211: "memcached",
  27017: "MongoDB",
};

export async function examineSurroundings(
  examine: Examine,
  { services, testJob }: Project,
  missing: readonly MissingSubmodule[],
): Promise<void> {
  if (missing.length > 0) {
    await examine("Submodules", () => warn(missing.map(describeMissing).join(" ")));
  }

  const unknown = unknownServices(testJob);
  if (unknown.length > 0) {
    const message = `CI's tests also have ${unknown.join(", ")}, which Forge cannot start. Leave the tests that need it out of \`checks\`.`;
    await examine("Services", () => warn(message));
  } else if (services.length > 0) {
    await examine("Services", () => ok(`wanted: ${services.map(({ name }) => name).join(", ")}`));
  }
}

/** For a command that failed. Undefined unless a known server's port refused it. */
export function serviceAdvice(output: string, { services }: Project): string | undefined {
  const name = output
    .split("\n")
    .filter((line) => /refused/i.test(line))
    .flatMap((line) => [...line.matchAll(/(?:[:=]|port |', )(\d{4,5})\b/gi)])
    .map(([, port = ""]) => SERVERS[port])
    .find((it) => it && !services.some((wanted) => wanted.name === it));
  if (!name) return undefined;

  const names = JSON.stringify([...services.map((it) => it.name), name]);
  return SERVICE_NAMES.some((it) => it === name)
    ? `It needs ${name}. Add \`services: ${names}\` to .github/forge.yml.`
    : `It seems to need ${name}, which Forge cannot start. Leave those tests out of \`checks\`.`;
}

/** For a command that failed. Undefined unless it lacks a file while a submodule is empty. */
export function submoduleAdvice(
  output: string,
  missing: readonly MissingSubmodule[],
): string | undefined {
  const named = missing.find(({ path }) => output.includes(path));
  if (named) return describeMissing(named);

  const [first] = LACKS_A_FILE.test(output) ? missing : [];
  return first && `The cause may be a submodule. ${describeMissing(first)}`;
}
