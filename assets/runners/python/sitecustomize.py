"""Every Python process of a command loads this. It waits for a test runner to be imported."""
import os
import sys

HERE = os.path.dirname(os.path.abspath(__file__))


def load(name):
    """Runs a file as code that has none, so that it is in no list of modules and no coverage."""
    names = {"__name__": "forge_" + name, "HOOKS": os.path.dirname(HERE)}
    with open(os.path.join(HERE, name + ".py"), "rb") as file:
        exec(compile(file.read(), "<forge %s>" % name, "exec"), names)
    return names


def give_way():
    """Runs the sitecustomize that this one hides, if there is any."""
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != HERE]
    ours = sys.modules.pop("sitecustomize")
    try:
        import sitecustomize  # noqa: F401
    except ImportError as error:
        if getattr(error, "name", "sitecustomize") != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", ours)


if sys.version_info >= (3, 6):
    HOOKED = {"_pytest.config": load("pytest_hook"), "unittest.main": load("unittest_hook")}
    WATCHER = load("watcher")["watch"](HOOKED)
    SCRIPT = getattr(sys, "argv", [""])[0]
    if SCRIPT.endswith(".py"):
        load("importlib_bootstrap")["watch_script"](SCRIPT, WATCHER)
give_way()
