/**
 * The start of a Python script that looks at the virtualenv, by metadata alone. In `now` is what each
 * package needs, and whether it came from a folder, as the project itself does.
 */
export const INSTALLED = `import glob, json, os, re, subprocess, sys, sysconfig
from importlib.metadata import distributions
from urllib.parse import unquote, urlparse
from pip._vendor.packaging.requirements import Requirement

def plain(name):
    return re.sub(r"[-_.]+", "-", name).lower()
def parsed(lines, extras=()):
    for line in lines:
        try:
            it = Requirement(line)
            if not it.marker or any(it.marker.evaluate({"extra": x}) for x in ["", *extras]):
                it.key = plain(it.name)
                yield it
        except ValueError:
            pass
def reached(packages, roots):
    seen, todo = set(), list(roots)
    while todo:
        it = todo.pop()
        yield it
        if it.key in packages and (it.key, *sorted(it.extras)) not in seen:
            seen.add((it.key, *sorted(it.extras)))
            todo += parsed(packages[it.key]["needs"], it.extras)
def is_met(it):
    try:
        return it.key in now and it.specifier.contains(now[it.key]["version"], prereleases=True)
    except ValueError:
        return False

site = sysconfig.get_path("purelib")
linked = [open(it).readline().strip() for it in glob.glob(glob.escape(site) + "/*.egg-link")]
now = {}
for folder in [site, *linked]:
    for it in distributions(path=[folder]):
        origin = json.loads(it.read_text("direct_url.json") or "{}")
        source = unquote(urlparse(origin["url"]).path) if "dir_info" in origin else folder
        now[plain(it.metadata["Name"] or "")] = {
            "version": it.version,
            "needs": it.requires or [],
            "folder": source != site and os.path.realpath(source),
        }
`;
