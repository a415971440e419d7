"""What the runners for Python share: the request, and the events that answer it."""

from __future__ import annotations

import inspect
import json
import os
import re
import sys
import traceback
from typing import Any

import sitecustomize

WORKSPACE = sitecustomize.WORKSPACE
# Taken out of the environment, so that a runner which a test starts is left alone.
REQUEST_FILE = os.environ.pop("LINGFLOW_PYTEST", "")


def load_request() -> dict[str, Any] | None:
    if not REQUEST_FILE:
        return None
    with open(REQUEST_FILE, encoding="utf-8") as file:
        request: dict[str, Any] = json.load(file)
    return request


def missing(error: BaseException | None) -> dict[str, Any]:
    """Says which module, or whether something that the project lacks, an error is about."""
    while error is not None:
        if isinstance(error, ModuleNotFoundError) and error.name:
            return {"module": error.name}
        if isinstance(error, ImportError) and "cannot import name" in str(error):
            return {"undefined": error.path is None or error.path.startswith(WORKSPACE)}
        if isinstance(error, AttributeError):
            return {"undefined": _lacks_attribute(error)}
        if isinstance(error, (TypeError, KeyError)) or _passed_through_product(error):
            return {"undefined": True}  # as when a decorator or a table uses an option that is to come
        error = getattr(error, "cause", None) or error.__cause__ or error.__context__
    return {}


def _passed_through_product(error: BaseException) -> bool:
    files = (frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__))
    ours = (file[len(WORKSPACE) :] for file in files if file.startswith(WORKSPACE) and "site-packages" not in file)
    return any(not re.search(r"(/|_|conf)test(s|ing)?[/_.]", file) for file in ours)


def _lacks_attribute(error: AttributeError) -> bool:
    named = re.match(r"module '([\w.]+)'", str(error))
    owner = sys.modules.get(named[1]) if named else getattr(error, "obj", None)
    if not inspect.ismodule(owner):
        owner = inspect.getmodule(owner if inspect.isclass(owner) else type(owner))
    return (getattr(owner, "__file__", None) or "").startswith(WORKSPACE)


class Report:
    """Writes one line of JSON for each event, and records coverage if that is asked for."""

    def __init__(self, request: dict[str, Any]) -> None:
        self._events = os.open(os.path.join(request["reports"], f"events-{os.getpid()}.jsonl"), os.O_WRONLY | os.O_CREAT)
        self._pid = os.getpid()
        self._folder = os.getcwd()
        self._dumps, self._write = json.dumps, os.write  # a test may patch them
        self.only: dict[str, set[str]] = {}
        for selector in request["only"] or ():
            self.only.setdefault(os.path.join(WORKSPACE, selector["file"]), set()).add(selector.get("name", ""))
        self._recorder = None
        if request["coverage"]:
            from lingflow_recorder import RECORDER

            self._recorder = RECORDER
            self._children = os.environ["LINGFLOW_LINES"] = os.path.join(request["reports"], f"lines-{self._pid}")
            open(self._children, "wb").close()
            RECORDER.log_to("")  # a worker of xdist began as a child
            os.register_at_fork(after_in_child=lambda: RECORDER.log_to(self._children))

    def emit(self, event: str, **fields: Any) -> None:
        if os.getpid() == self._pid:
            self._write(self._events, (self._dumps({"event": event, **fields}) + "\n").encode())

    def wants(self, file: str, name: str) -> bool:
        return not self.only or bool(self.only.get(file, set()) & {"", name})

    def resume(self) -> None:
        """Takes the tracer back after a test."""
        if self._recorder:
            self._recorder.resume()

    def finish(self) -> None:
        for module in list(sys.modules.values()):
            file = inspect.getattr_static(module, "__file__", None)
            if isinstance(file, str) and sitecustomize.moved(file) != file:
                self.emit("stale", file=file)
        if not self._recorder:
            return
        import lingflow_coverage

        self._recorder.stop()
        try:
            self._recorder.read_log(self._children)
            settings = lingflow_coverage.Settings(self._folder)
            for path, executed in list(self._recorder.executed.items()):
                if os.path.isfile(path) and not os.path.basename(path).startswith("test_"):
                    covered, missed = lingflow_coverage.measure(path, executed, settings)
                    self.emit("coverage", file=path, covered=list(covered), missed=list(missed))
        except Exception as error:  # the results stand without coverage
            self.emit("unmeasured", message=f"{type(error).__name__}: {error}")
