"""The pytest plugin through which lingflow selects tests and learns their results."""

from __future__ import annotations

import importlib
import inspect
import json
import os
import re
import sys
import traceback
from collections.abc import Generator
from typing import Any

import pytest
import sitecustomize

# Taken out of the environment, so that a pytest which a test starts is left alone.
_REQUEST_FILE = os.environ.pop("LINGFLOW_PYTEST", "")
WORKSPACE = sitecustomize.WORKSPACE


def _missing(error: BaseException | None) -> dict[str, Any]:
    """Says which module, or whether a name of the project's, an error is about."""
    while error is not None:
        if isinstance(error, ModuleNotFoundError) and error.name:
            return {"module": error.name}
        if isinstance(error, ImportError) and "cannot import name" in str(error):
            return {"undefined": error.path is None or error.path.startswith(WORKSPACE)}
        if isinstance(error, AttributeError):
            return {"undefined": _lacks_attribute(error)}
        error = getattr(error, "cause", None) or error.__cause__ or error.__context__
    return {}


def _lacks_attribute(error: AttributeError) -> bool:
    named = re.match(r"module '([\w.]+)'", str(error))
    owner = sys.modules.get(named[1]) if named else getattr(error, "obj", None)
    if not inspect.ismodule(owner):
        owner = inspect.getmodule(owner if inspect.isclass(owner) else type(owner))
    return (getattr(owner, "__file__", None) or "").startswith(WORKSPACE)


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


class Reporter:
    """Writes one line of JSON for each event. Under xdist, each worker has a file of its own."""

    def __init__(self, request: dict[str, Any]) -> None:
        self._request = request
        self._events = os.open(os.path.join(request["reports"], f"events-{os.getpid()}.jsonl"), os.O_WRONLY | os.O_CREAT)
        self._pid = os.getpid()
        self._folder = os.getcwd()
        self._dumps, self._write = json.dumps, os.write  # a test may patch them
        self._outcome: dict[str, Any] = {}
        self._running = False
        self._only: dict[str, set[str]] = {}
        for selector in request["only"] or ():
            self._only.setdefault(os.path.join(WORKSPACE, selector["file"]), set()).add(selector.get("name", ""))
        self._recorder = None
        if request["coverage"]:
            import lingflow_coverage

            self._recorder = lingflow_coverage.Recorder(WORKSPACE)
            self._recorder.start()

    def emit(self, event: str, **fields: Any) -> None:
        if os.getpid() == self._pid:
            self._write(self._events, (self._dumps({"event": event, **fields}) + "\n").encode())

    def pytest_ignore_collect(self, collection_path: Any) -> bool | None:
        unwanted = self._only and collection_path.is_file() and collection_path.name != "__init__.py"
        return True if unwanted and str(collection_path) not in self._only else None

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        if self._only:
            items[:] = [item for item in items if self._only.get(str(item.path), set()) & {"", _identify(item)["name"]}]

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.emit("planned", count=len(session.items))

    def pytest_exception_interact(self, node: Any, call: pytest.CallInfo[Any], report: Any) -> None:
        if report.when == "collect" and call.excinfo:
            self.emit("load-error", file=str(node.path), message=report.longreprtext, **_missing(call.excinfo.value))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, None]:
        self._outcome, self._running = {}, True
        self.emit("started", name=item.nodeid)
        result = yield
        self._running = False
        if self._recorder:
            self._recorder.resume()
        if self._outcome and result.excinfo is None:
            self.emit("test", **_identify(item), **self._outcome)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[Any]) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if report.failed and call.excinfo and self._outcome.get("outcome") != "failed":
            error = call.excinfo.value
            self._outcome.update(_missing(error), broken=_is_own_fault(error, str(item.path)))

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
        for module in list(sys.modules.values()):
            file = inspect.getattr_static(module, "__file__", None)
            if isinstance(file, str) and sitecustomize.moved(file) != file:
                self.emit("stale", file=file)
        self._report_coverage()
        if not hasattr(session.config, "workerinput"):
            self.emit("done")

    def _report_coverage(self) -> None:
        if not self._recorder:
            return
        import lingflow_coverage

        self._recorder.stop()
        try:
            settings = lingflow_coverage.Settings(self._folder)
            for path, executed in list(self._recorder.executed.items()):
                if os.path.isfile(path) and not os.path.basename(path).startswith("test_"):
                    covered, missed = lingflow_coverage.measure(path, executed, settings)
                    self.emit("coverage", file=path, covered=list(covered), missed=list(missed))
        except Exception as error:  # the results stand without coverage
            self.emit("unmeasured", message=f"{type(error).__name__}: {error}")


def _explain(report: pytest.TestReport) -> str:
    crash = getattr(report.longrepr, "reprcrash", None)
    return f"{crash.message.splitlines()[0]}\n{report.longreprtext}" if crash and crash.message else report.longreprtext


def _load_request() -> dict[str, Any] | None:
    if not _REQUEST_FILE:
        return None
    with open(_REQUEST_FILE, encoding="utf-8") as file:
        request: dict[str, Any] = json.load(file)
    return request


_REQUEST = _load_request()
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
        reporter.emit("load-error", file=os.path.dirname(error.path), message=str(error), **_missing(error))
        reporter.emit("done")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes() -> None:
    os.environ["LINGFLOW_PYTEST"] = _REQUEST_FILE  # for the workers, each of which takes it out again
