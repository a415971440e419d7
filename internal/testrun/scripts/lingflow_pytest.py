"""The pytest plugin through which lingflow selects tests and learns their results."""

from __future__ import annotations

import importlib
import inspect
import os
import traceback
from collections.abc import Generator
from typing import Any

import lingflow_report
import pytest
from lingflow_report import WORKSPACE, missing


def _is_own_fault(error: BaseException, test_file: str) -> bool:
    if isinstance(error, pytest.FixtureLookupError):
        return True
    frames = traceback.extract_tb(error.__traceback__)
    return isinstance(error, NameError) and bool(frames) and frames[-1].filename == test_file


def _identify(item: pytest.Item) -> dict[str, Any]:
    name = getattr(item, "originalname", item.name)
    suites = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    test = {"file": str(item.path), "suites": suites, "name": name, "case": item.name[len(name) + 1 : -1]}
    function = inspect.unwrap(getattr(item, "function", _identify))
    code = getattr(function, "__code__", None)
    if suites and code and code.co_filename.startswith(WORKSPACE) and function.__qualname__ != ".".join([*suites, name]):
        test["declared_in"] = f"{os.path.relpath(code.co_filename, WORKSPACE)}::{function.__qualname__}"
    return test


class Reporter(lingflow_report.Report):
    """Under xdist, each worker has one of its own."""

    def __init__(self, request: dict[str, Any]) -> None:
        super().__init__(request)
        self._outcome: dict[str, Any] = {}
        self._running = False

    def pytest_ignore_collect(self, collection_path: Any) -> bool | None:
        unwanted = self.only and collection_path.is_file() and collection_path.name != "__init__.py"
        return True if unwanted and str(collection_path) not in self.only else None

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        if self.only:
            items[:] = [item for item in items if self.wants(str(item.path), _identify(item)["name"])]

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.emit("planned", count=len(session.items))

    def pytest_exception_interact(self, node: Any, call: pytest.CallInfo[Any], report: Any) -> None:
        if report.when == "collect" and call.excinfo:
            cause = [line[1:].strip() for line in report.longreprtext.splitlines() if line.startswith("E ")][-1:]
            message = "\n".join([*cause, report.longreprtext])
            self.emit("load-error", file=str(node.path), message=message, **missing(call.excinfo.value))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, None]:
        self._outcome, self._running = {}, True
        self.emit("started", name=item.nodeid)
        result = yield
        self._running = False
        self.resume()
        if self._outcome and result.excinfo is None:
            self.emit("test", **_identify(item), **self._outcome)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[Any]) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if report.failed and call.excinfo and self._outcome.get("outcome") != "failed":
            error = call.excinfo.value
            self._outcome.update(missing(error), broken=_is_own_fault(error, str(item.path)))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        previous = self._outcome.get("outcome")
        if not self._running or previous == "failed":
            return
        if report.failed:
            self._outcome.update(outcome="failed", message=_explain(report))
        elif str(report.outcome) == "rerun":  # of pytest-rerunfailures
            self._outcome = {"outcome": "flaky", "message": _explain(report)}
        elif previous != "flaky" and (report.skipped or report.when == "call"):
            self._outcome["outcome"] = "skipped" if report.skipped or hasattr(report, "wasxfail") else "passed"

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        self.finish()
        if not hasattr(session.config, "workerinput"):
            self.emit("done")


def _explain(report: pytest.TestReport) -> str:
    crash = getattr(report.longrepr, "reprcrash", None)
    return f"{crash.message.splitlines()[0]}\n{report.longreprtext}" if crash and crash.message else report.longreprtext


_REQUEST = lingflow_report.load_request()
# Made on import, which is before other plugins load the project's code or capture its output.
_SERVER = importlib.import_module("lingflow_mutants").Server() if _REQUEST and _REQUEST["serve"] else None
_REPORTER = Reporter(_REQUEST) if _REQUEST else None


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> Generator[None, Any, None]:
    global _REPORTER
    reporter, _REPORTER = _REPORTER, None
    if reporter:
        early_config.pluginmanager.register(_SERVER or reporter, "lingflow-reporter")
        if hasattr(early_config.known_args_namespace, "no_cov"):  # pytest-cov would take the tracer away
            early_config.known_args_namespace.no_cov = True
            args.append("--no-cov")
    result = yield
    if reporter and result.excinfo and hasattr(result.excinfo[1], "path"):  # a conftest.py did not load
        error = result.excinfo[1]
        reporter.emit("load-error", file=os.path.dirname(error.path), message=str(error), **missing(error))
        reporter.emit("done")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes() -> None:
    os.environ["LINGFLOW_PYTEST"] = lingflow_report.REQUEST_FILE  # for the workers, each of which takes it out again
