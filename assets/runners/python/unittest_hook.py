"""Listens to the result of unittest's outermost suite, whatever the runner."""
import os
import sys

RESULTS = {
    "addSuccess": "passed",
    "addFailure": "failed",
    "addError": "failed",
    "addUnexpectedSuccess": "failed",
    "addSkip": "skipped",
    "addExpectedFailure": "skipped",
    "addSubTest": "failed",
}
RANKS = ["skipped", "passed", "failed"]


def hook(module, watcher):
    TestSuite = sys.modules["unittest.suite"].TestSuite
    parse, run = module.TestProgram.parseArgs, TestSuite.run
    opened = []

    def parseArgs(self, *args, **kwargs):
        """This imports the tests, which may end the process."""
        opened.extend(filter(None, [watcher.open("unittest")]))
        return parse(self, *args, **kwargs)

    def run_suite(self, result, *args, **kwargs):
        report = opened.pop() if opened else watcher.open("unittest")
        if not report:
            return run(self, result, *args, **kwargs)

        finish = listen(result, report)
        returned = run(self, result, *args, **kwargs)
        finish()
        report.end(not result.shouldStop)
        return returned

    module.TestProgram.parseArgs = parseArgs
    TestSuite.run = run_suite


def listen(result, report):
    """Returns the function that stops listening."""
    running = {}

    def hear(method, test, details):
        if method == "addSubTest" and details[-1] is None:
            return

        test = getattr(test, "test_case", test)
        if type(test).__name__ == "_FailedTest":
            return report.unloadable(test._testMethodName.replace(".", "/") + ".py")

        key = (file_of(test), test.id())
        running[key] = max(running.get(key, "skipped"), RESULTS[method], key=RANKS.index)

    def flush():
        for (file, name), outcome in running.items():
            report.test(file, name, outcome)
        running.clear()

    def wrap(method):
        original = getattr(result, method)

        def wrapper(test, *details, **named):
            if method == "startTest":
                report.running(test.id())
            elif method == "stopTest":
                flush()
            else:
                hear(method, test, details + tuple(named.values()))
            return original(test, *details, **named)

        setattr(result, method, wrapper)

    methods = [method for method in ["startTest", "stopTest", *RESULTS] if hasattr(result, method)]
    for method in methods:
        wrap(method)

    def finish():
        flush()
        for method in methods:
            delattr(result, method)

    return finish


def file_of(test):
    """Doctests and failing fixtures are instances of the library's own classes."""
    module = type(test).__module__
    if module.split(".")[0] in ("unittest", "doctest"):
        return None

    path = getattr(sys.modules.get(module), "__file__", None)
    return path and os.path.abspath(path)
