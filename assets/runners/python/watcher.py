"""Hooks a runner as it is imported, and writes its report as JSON lines: see docs/extending.md.

HOOKS, the folder of all hooks, is given by sitecustomize.py.
"""
import os
import sys
from os import getpid, write
from time import time


def watch(hooked):
    watcher = Watcher(hooked)
    sys.meta_path.insert(0, watcher)
    return watcher


class Watcher:
    def __init__(self, hooked):
        self.waiting = dict(hooked)
        self.busy = False

    def find_spec(self, name, path=None, target=None):
        """Finds a runner's module as the other finders would, and hooks it once it has run."""
        hooked = self.waiting.pop(name, None)
        if hooked is None:
            return None

        from importlib.util import find_spec

        spec = find_spec(name)
        # Only the loader of a plain file serves a single module.
        if spec is None or not hasattr(spec.loader, "path"):
            return spec

        def exec_module(module):
            del spec.loader.exec_module
            spec.loader.exec_module(module)
            hooked["hook"](module, self)

        spec.loader.exec_module = exec_module
        return spec

    def open(self, runner):
        """Only the outermost runner gets a report: one that a test starts is that test's affair."""
        if self.busy:
            return None

        if self in sys.meta_path:
            sys.meta_path.remove(self)
        unhook()
        try:
            return Report(self, runner)
        except OSError:
            return None


class Report:
    def __init__(self, watcher, runner):
        from json import dumps

        name = "%d-%d.jsonl" % (time() * 1000, getpid())
        flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND
        self.file = os.open(os.path.join(HOOKS, "reports", name), flags, 0o600)
        self.dumps = dumps
        self.pid = getpid()
        self.watcher = watcher
        watcher.busy = True
        self.add(event="start", runner=runner)

    def add(self, **event):
        try:
            if getpid() == self.pid:
                write(self.file, (self.dumps(event) + "\n").encode())
        except OSError:
            pass  # The report stays unfinished, which Forge notices. The tests must not.

    def running(self, name):
        self.add(event="running", name=name)

    def test(self, file, name, result):
        self.add(event="test", file=file, name=name, result=result)

    def unloadable(self, name):
        self.add(event="unloadable", name=name)

    def end(self, whole):
        self.add(event="end", whole=whole)
        self.watcher.busy = False


def unhook():
    """Takes Forge out of the environment, so that tests and all that they start do not meet it."""
    for name in ("PATH", "PYTHONPATH"):
        entries = os.environ.get(name, "").split(os.pathsep)
        keep(name, os.pathsep.join(it for it in entries if not it.startswith(HOOKS + "/")))

    option = '--require "%s/node/preload.cjs"' % HOOKS
    keep("NODE_OPTIONS", os.environ.get("NODE_OPTIONS", "").replace(option, "").strip())


def keep(name, value):
    if value:
        os.environ[name] = value
    else:
        os.environ.pop(name, None)
