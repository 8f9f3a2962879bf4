// How pip follows a change. It runs once: a second run would load the `.pth` files of the first's wheels.
import { posix } from "node:path";
import { type Change, NONE, refuse, type Update } from "../shared/dependencies.js";
import type { Package } from "../shared/package.js";
import { type Asked, askedBeforeAndAfter, type Lines, setUpWords } from "./asked.js";
import { VIRTUALENV } from "./detect.js";
import { INSTALLED } from "./installed.js";
import { isFromTheIndex, nameOf, without } from "./requirement.js";

/** The virtualenv is on the PATH, and Python runs a wheel's `.pth` files as it starts. */
export const INTO_VIRTUALENV = { kind: "fetch", mustBeLast: true } as const;

const SCRIPT = "forge-pip-install.py";
const WANTED = "forge-wanted.json";
const REQUIREMENTS = "forge-requirements.txt";
const CONSTRAINTS = "forge-constraints.txt";

/**
 * A line that did not change still binds, if set-up's virtualenv meets it. pip is kept from reaching
 * the project's own install, whose metadata is the base's. With --quiet it would not say what conflicts.
 */
const INSTALL = `${INSTALLED}
wanted = json.load(open("${WANTED}"))
requirements = wanted["added"] + [it for it in wanted["ifInstalled"] if it in now and not now[it]["folder"]]
constraints = wanted["constrained"]
for line in wanted["requirements"]:
    needs = list(reached(now, parsed([line])))
    if all(is_met(it) and not now[it.key]["folder"] for it in needs):
        requirements.append(line)
    elif is_met(needs[0]):
        constraints.append(f"{needs[0].key}{needs[0].specifier}")
for line in wanted["constraints"]:
    if all(it.key not in now or is_met(it) for it in parsed([line])):
        constraints.append(line)
for path, lines in [("${REQUIREMENTS}", requirements), ("${CONSTRAINTS}", constraints)]:
    with open(path, "w") as file:
        file.write("\\n".join(lines))

install = [sys.executable, "-I", "-m", "pip", "install", "--only-binary", ":all:"]
install += ["-r", "${REQUIREMENTS}", "-c", "${CONSTRAINTS}", *wanted["options"]]
done = subprocess.run(install, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
progress = rb"(?m)^ *(?:Requirement already|Collecting|Downloading|Using cached|Looking in).*\\n"
sys.stdout.buffer.write(re.sub(progress, b"", done.stdout))
sys.exit(done.returncode)
`;

const CAPS = /^[^;]*(?:<|[=~!]=)/;
const PINS = /^[^;]*==[^;*]*(?:;|$)/;
/** An option that installs nothing by itself. */
const SETTING = /^-(?!e|-editable)/;
const FROM_A_FOLDER = /^[-./]|file:/;

export function refuseOdd(requirement: string): Update {
  return refuse(`only wheels named by version can be installed, and "${requirement}" is not one`);
}

export async function pipUpdate(owner: Package, change: Change): Promise<Update> {
  const [was, now] = await askedBeforeAndAfter(owner, change);
  const [added, constrained] = [
    addedTo(was, now, "requirements"),
    addedTo(was, now, "constraints"),
  ];

  const odd = [...added, ...constrained].find((it) => !isFromTheIndex(it));
  if (odd) return refuseOdd(odd);

  const dropped = without(all(was.used), all(now.used));
  const local = dropped.find((it) => !SETTING.test(it) && (!nameOf(it) || FROM_A_FOLDER.test(it)));
  if (local)
    return refuse(`only a build can tell what goes with "${local}", which the change removes`);

  // pip keeps any version that will do, where a new install would take the latest.
  const capped = namesOf(dropped.filter((it) => isFromTheIndex(it) && CAPS.test(it)));
  const freed = without(capped, namesOf(all(now.used).filter((it) => PINS.test(it))));
  if (added.length + constrained.length + freed.length === 0) return NONE;

  // Set-up or a spare list has the last word on these.
  const overruled = new Set([
    ...namesOf(setUpWords(change).filter((it) => PINS.test(it))),
    ...namesOf(without([...added, ...constrained], all(now.used))),
  ]);
  const binding = (lines: readonly string[]): string[] =>
    lines.filter((it) => isFromTheIndex(it) && !overruled.has(nameOf(it) ?? ""));
  const wanted = {
    added,
    constrained,
    // A constraint installs nothing by itself, and may be for a package that no manifest names.
    ifInstalled: [...freed, ...namesOf(constrained)],
    requirements: binding(now.used.requirements),
    constraints: binding(now.used.constraints),
    options: freed.length > 0 ? ["--upgrade"] : [],
  };
  const files = {
    [SCRIPT]: INSTALL,
    [WANTED]: JSON.stringify(wanted),
    [REQUIREMENTS]: "",
    [CONSTRAINTS]: "",
  };

  return {
    ...INTO_VIRTUALENV,
    fetch: `${VIRTUALENV} && python3 -I ${SCRIPT}`,
    standIns: () =>
      new Map(Object.entries(files).map(([name, text]) => [posix.join(owner.dir, name), text])),
  };
}

/** A line that moves from a spare list to a used one is new as well. */
function addedTo(was: Asked, now: Asked, kind: keyof Lines): string[] {
  return [
    ...without(now.used[kind], was.used[kind]),
    ...without(now.spare[kind], [...was.used[kind], ...was.spare[kind]]),
  ];
}

function all({ requirements, constraints }: Lines): string[] {
  return [...requirements, ...constraints];
}

function namesOf(requirements: readonly string[]): string[] {
  return requirements.flatMap((it) => nameOf(it) ?? []);
}
