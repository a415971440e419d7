"""The Django test runner through which lingflow selects tests and learns their results."""

from __future__ import annotations

import contextlib
import inspect
import os
import sys
import traceback
import unittest
from collections.abc import Iterator
from typing import Any

import lingflow_report
from lingflow_report import WORKSPACE, missing

# Made on import, which sitecustomize does before manage.py loads the project's code.
_REQUEST: Any = lingflow_report.load_request()
_REPORT = lingflow_report.Report(_REQUEST)
_STAND_IN = "unittest.loader"  # where the test comes from that stands for a file which did not load


def _file_of(dotted: str) -> str:
    """Returns the file of a module, or of a class in one, whether or not it loaded."""
    parts = dotted.split(".")
    for count in range(len(parts), 0, -1):
        loaded = getattr(sys.modules.get(".".join(parts[:count])), "__file__", None)
        for folder in sys.path:
            file = os.path.abspath(os.path.join(folder, *parts[:count]) + ".py")
            if os.path.isfile(file):
                return file
        if loaded:
            return str(loaded)
    return ""


def _identify(test: unittest.TestCase) -> dict[str, Any]:
    kind, name = type(test), test._testMethodName
    if kind.__module__ == _STAND_IN:
        return {"file": _file_of(name), "name": ""}
    identity = {"file": _file_of(kind.__module__), "suites": [kind.__name__], "name": name}
    function = inspect.unwrap(getattr(kind, name))
    code = getattr(function, "__code__", None)
    if code and code.co_filename.startswith(WORKSPACE) and function.__qualname__ != f"{kind.__name__}.{name}":
        identity["declared_in"] = f"{os.path.relpath(code.co_filename, WORKSPACE)}::{function.__qualname__}"
    return identity


def _load_error(text: str) -> tuple[str, dict[str, Any]]:
    """Explains a file that did not load, of whose error unittest keeps only the text."""
    cause = text.strip().splitlines()[-1]
    if cause.startswith("ModuleNotFoundError") and "'" in cause:
        return f"{cause}\n{text}", {"module": cause.split("'")[1]}
    return f"{cause}\n{text}", {"undefined": "cannot import name" in cause or "has no attribute" in cause}


class Result(unittest.TextTestResult):
    _outcome: dict[str, Any] = {"outcome": "skipped"}

    def startTest(self, test: unittest.TestCase) -> None:
        super().startTest(test)
        if "lingflow_switch" in sys.modules:
            os.environ["LINGFLOW_GROUP"] = _identify(test)["file"]
            sys.modules["lingflow_switch"].load()
        _REPORT.emit("started", name=test.id())

    def stopTest(self, test: unittest.TestCase) -> None:
        super().stopTest(test)
        _REPORT.resume()
        if type(test).__module__ != _STAND_IN:
            _REPORT.emit("test", **_identify(test), **self._outcome)
        self._outcome = Result._outcome

    def addSuccess(self, test: unittest.TestCase) -> None:
        self._outcome = {"outcome": "passed"}

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        super().addUnexpectedSuccess(test)
        self._outcome = {"outcome": "failed", "message": "it was expected to fail"}

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err:
            self.addError(test, err)

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.addError(test, err)

    def addError(self, test: Any, err: Any) -> None:
        super().addError(test, err)
        message = traceback.format_exception_only(err[0], err[1])[-1].splitlines()[0] + "\n" + self.errors[-1][1]
        if not isinstance(test, unittest.TestCase):  # "setUpClass (module.Class)"
            owner = test.id().partition("(")[2].rstrip(")")
            _REPORT.emit("load-error", file=_file_of(owner), message=message, **missing(err[1]))
        elif type(test).__module__ == _STAND_IN:
            message, cause = _load_error(str(err[1]))
            _REPORT.emit("load-error", file=_identify(test)["file"], message=message, **cause)
        elif self._outcome["outcome"] != "failed":
            self._outcome = {"outcome": "failed", "message": message, **missing(err[1])}


def _each(suite: Any) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from _each(test) if isinstance(test, unittest.TestSuite) else [test]


def _is_wanted(test: unittest.TestCase) -> bool:
    identity = _identify(test)
    return _REPORT.wants(identity["file"], identity["name"]) or (not identity["name"] and identity["file"] in _REPORT.only)


def _collect_static_files() -> None:
    """Makes the manifest without which no template renders. Git ignores it, so the copy has none."""
    storage = __import__("django.contrib.staticfiles.storage", fromlist=["_"]).staticfiles_storage
    with contextlib.suppress(Exception):  # the tests that need it will say what is wrong
        if storage.manifest_name and not storage.hashed_files:
            sys.modules["django.core.management"].call_command("collectstatic", interactive=False, verbosity=0)


def _runner() -> type:
    """Returns the project's own runner, reporting to lingflow."""
    base: Any = sys.modules["django.test.utils"].get_runner(sys.modules["django.conf"].settings)

    class Runner(base):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**{**options, "parallel": 0, "interactive": False, "failfast": _REQUEST["bail"]})

        def get_resultclass(self) -> type:
            return Result

        def build_suite(self, *args: Any, **options: Any) -> unittest.TestSuite:
            suite = super().build_suite(*args, **options)
            return type(suite)(filter(_is_wanted, _each(suite)))  # type: ignore[no-any-return]

        def run_suite(self, suite: unittest.TestSuite, **options: Any) -> Any:
            _collect_static_files()
            result = super().run_suite(suite, **options)
            _REPORT.finish()
            _REPORT.emit("done")
            return result

    return Runner


def __getattr__(name: str) -> type:
    if name != "Runner":
        raise AttributeError(name)
    return _runner()  # only now are the project's settings known
