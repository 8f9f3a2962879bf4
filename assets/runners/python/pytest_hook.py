"""Registers a plugin with pytest, so that no option of the project's is needed or replaced."""
import os

RANKS = ["passed", "skipped", "failed"]
ORDERLY_EXITS = (0, 1, 5)


def hook(module, watcher):
    manager = module.PytestPluginManager
    create = manager.__init__

    def __init__(self, *args, **kwargs):
        create(self, *args, **kwargs)
        report = watcher.open("pytest")
        if report:
            self.register(Plugin(report), "forge-ledger")

    manager.__init__ = __init__


class Plugin:
    def __init__(self, report):
        self.report = report
        self.config = None
        self.running = {}
        self.finished = 0
        self.whole = True

    def pytest_load_initial_conftests(self, args):
        if "--version" in args or "-V" in args:
            self.report.end(True)

    def pytest_configure(self, config):
        self.config = config

    def pytest_collectreport(self, report):
        if report.failed:
            self.report.unloadable(self.config.cwd_relative_nodeid(report.nodeid))

    def pytest_runtest_logstart(self, nodeid):
        self.report.running(self.config.cwd_relative_nodeid(nodeid))

    def pytest_runtest_logreport(self, report):
        """Set-up, call, subtests and tear-down each report, and the worst of them counts."""
        if report.outcome not in RANKS:
            return

        is_skipped_subtest = report.skipped and hasattr(report, "context")
        outcome = "passed" if is_skipped_subtest else report.outcome
        worst = max(self.running.get(report.nodeid, "passed"), outcome, key=RANKS.index)
        self.running[report.nodeid] = worst

        # A worker of pytest-xdist that crashes reports no phase.
        if report.when not in ("setup", "call"):
            self.finish(report.nodeid)

    def finish(self, nodeid):
        root = getattr(self.config, "rootpath", None) or self.config.rootdir
        file = os.path.join(str(root), nodeid.split("::")[0])
        self.report.test(file, self.config.cwd_relative_nodeid(nodeid), self.running.pop(nodeid))
        self.finished += 1

    def pytest_sessionfinish(self, session, exitstatus):
        has_all = self.config.option.collectonly or self.finished >= session.testscollected
        self.whole = has_all and exitstatus in ORDERLY_EXITS

    def pytest_unconfigure(self):
        self.report.end(self.whole)
