// The last word on a checkout's virtualenv, offline: nothing that the change asks for is missing, and
// nothing is left that only the base asked for.
import type { Change, Reinstall } from "../shared/dependencies.js";
import { quote } from "../shared/package.js";
import { askedBeforeAndAfter, isSetUpAsDetected, pythonProjects, setUpWords } from "./asked.js";
import { INSTALLED } from "./installed.js";
import { isFromTheIndex, nameOf, without } from "./requirement.js";

const PYTHON = "test ! -d ~/.venv || ~/.venv/bin/python -I -c";

const FILE = 'os.path.expanduser("~/.set-up-packages.json")';

/** Before the fetch, since an old version's needs are gone with it. */
const RECORD = `${INSTALLED}json.dump(now, open(${FILE}, "w"))`;

const SETTLE = `${INSTALLED}
asked = json.loads(sys.argv[1])
was = json.load(open(${FILE})) if os.path.exists(${FILE}) else now
def names(requirements):
    return {it.key for it in requirements}
def own(packages, side):
    needs = [line for it in packages.values() if it["folder"] for line in it["needs"]]
    return list(parsed(needs, asked[side]["extras"]))

for name, package in was.items():
    if package["folder"] and name in now and not now[name]["folder"]:
        sys.exit(f"The change's dependencies replace {name} with a published copy.")

known = {str(it) for it in own(was, "before")}
for it in own(now, "after"):
    if str(it) not in known and (it.url or not is_met(it)):
        sys.exit(
            f"The project now needs {it}, which is not installed. Forge fetches only what it can "
            "read without running code: name it in a plain list, or in a requirements file."
        )

before, after = (list(parsed(asked[side]["lines"])) for side in ["before", "after"])
dropped = names(before) - names(after)
before += own(was, "before")
doubtful = names(reached(was, before)) | names(reached(now, before))

# A project that could not be built again still lists what its manifest has dropped.
edited = [os.path.realpath(it) for it in asked["edited"]]
for name, package in now.items():
    if package["folder"] in edited and package["needs"] == was.get(name, {}).get("needs"):
        package["needs"] = [it for it in package["needs"] if not names(parsed([it.split(";")[0]])) & dropped]

given = ["pip", "setuptools"] if sys.version_info < (3, 12) else ["pip"]
others = [name for name in now if now[name]["folder"] or name not in doubtful]
unneeded = now.keys() & doubtful - names(reached(now, [*after, *own(now, "after"), *parsed(given + others)]))
if unneeded:
    sys.exit(subprocess.call([sys.executable, "-I", "-m", "pip", "--quiet", "uninstall", "--yes", *unneeded]))
`;

/** `rebuilt`: a project is installed again, and its build may ask for what no manifest shows. */
export async function settling(
  change: Change,
  rebuilt: readonly Reinstall[],
): Promise<Reinstall[]> {
  const projects = pythonProjects(change);
  const words = setUpWords(change);
  const [before, after]: [string[], string[]] = [[], words.filter(isFromTheIndex)];
  const extras = { before: new Set<string>(), after: new Set<string>() };
  let differs = rebuilt.length > 0 || change.changed.some((it) => /(?:^|\/)uv\.lock$/.test(it));

  for (const owner of projects) {
    const [was, now] = await askedBeforeAndAfter(owner, change);
    const wasUsed = new Set(was.used.requirements.map(nameOf));

    if (isSetUpAsDetected(owner, change)) {
      // A spare list holds on to what was fetched for it, but not to what was moved there.
      const fetched = without(now.spare.requirements, was.spare.requirements);
      before.push(...was.used.requirements);
      after.push(...now.used.requirements, ...fetched.filter((it) => !wasUsed.has(nameOf(it))));
    } else {
      before.push(...was.used.requirements, ...was.spare.requirements);
      after.push(...now.used.requirements, ...now.spare.requirements);
    }
    for (const it of was.extras) extras.before.add(it);
    for (const it of now.extras) extras.after.add(it);
    differs ||= JSON.stringify([was.used, was.spare]) !== JSON.stringify([now.used, now.spare]);
  }
  if (!differs) return [];

  const asked = JSON.stringify({
    before: { lines: named(before), extras: [...extras.before] },
    after: { lines: named(after), extras: [...extras.after] },
    edited: rebuilt.map(({ dir }) => dir),
  });
  return [
    {
      dir: ".",
      title: "the Python dependencies",
      fetch: `${PYTHON} ${quote(RECORD)}`,
      command: `${PYTHON} ${quote(SETTLE)} ${quote(asked)}`,
      isVital: true,
    },
  ];
}

function named(lines: readonly string[]): string[] {
  return [...new Set(lines.flatMap((it) => (isFromTheIndex(it) ? it : (nameOf(it) ?? []))))];
}
