"""An exit with 0 while a module is being imported keeps the rest of a script of tests from running.

The warnings module passes over the frames of a file with this name, as it does over importlib's.
"""
import os
import re

OF_TESTS = re.compile(r"(?:^|[/._-])(?:tests?|specs?)[/._-]")


def watch_script(script, watcher):
    """A script that uses no runner gets a report only if other code than tests ends it so."""
    from importlib.machinery import SourceFileLoader

    folder = os.getcwd() + "/"
    if not OF_TESTS.search(os.path.abspath(script).replace(folder, "")):
        return

    inherited = SourceFileLoader.exec_module

    def exec_module(loader, module):
        try:
            inherited(loader, module)
        except SystemExit as stop:
            path = loader.path.replace(folder, "")
            if not stop.code and not OF_TESTS.search(path) and "site-packages/" not in path:
                watcher.open("the script")
            raise

    SourceFileLoader.exec_module = exec_module
