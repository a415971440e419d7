"""Makes pytest collect once, and then run tests in a fork for each request.

A mutant in code that runs at import needs an earlier fork. All runs are alike until the first
switch is passed, so a copy of the process is kept from that moment.
"""

from __future__ import annotations

import builtins
import gc
import json
import os
import threading
import time
from collections.abc import Callable, Generator
from typing import Any, NoReturn

import lingflow_switch
import pytest
from _pytest.runner import runtestprotocol


class Server:
    def __init__(self) -> None:
        # Before pytest captures them.
        self._requests = os.fdopen(os.dup(0), encoding="utf-8")
        self._replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
        self._reached: set[int] = set()
        self._in_fixtures: set[int] = set()
        self._unloaded: list[str] = []
        self._early: EarlyCopy | None = None
        # In a fork of the early copy: the tests and files that fail without any mutant.
        self._excused: set[str] | None = None
        # Code that ran before this plugin was loaded can only be mutated in a new process.
        self._replays = not lingflow_switch.AT_IMPORT
        self._tracing = vars(builtins)["_lingflow"]
        vars(builtins)["_lingflow"] = self._on_first_switch

    def _on_first_switch(self, mutant: int) -> Any:
        vars(builtins)["_lingflow"] = self._tracing
        self._replays &= threading.active_count() == 1  # a fork would lose the others
        if self._replays:
            self._early = EarlyCopy()
            request = self._early.keep()
            if request is not None:
                self._excused = set(json.loads(request)["excused"])
                lingflow_switch.load()
        return vars(builtins)["_lingflow"](mutant)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._unloaded.append(report.nodeid)
            if self._excused is not None and report.nodeid not in self._excused:
                os._exit(1)

    @pytest.hookimpl(tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> None:
        config.option.tbstyle = "no"  # explaining a failure takes longer than most tests
        if hasattr(config.option, "numprocesses"):
            config.option.numprocesses = 0

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> NoReturn:
        items = sorted(session.items, key=lambda item: (item.location[0], item.location[1] or 0, item.nodeid))
        if self._excused is not None:
            _exit_with(lambda: _passes(_without(self._excused or set(), items)))
        vars(builtins)["_lingflow"] = self._tracing
        gc.freeze()  # or each fork's collections would copy every page
        self._reply("ready")
        for request in self._requests:
            if request.strip() != "trace":
                self._reply(str(self._try(request, items)))
            elif _in_fork(lambda: self._trace(items)) != 0:
                self._reply("{}")
        os._exit(0)

    def _try(self, request: str, items: list[pytest.Item]) -> int:
        """Runs the tests with some indexes, or all but the excused from the first switch on."""
        asked = json.loads(request)
        if isinstance(asked, list):
            chosen = [items[int(index)] for index in asked]
        elif self._early:
            return self._early.replay(request)
        else:
            chosen = _without(set(asked["excused"]), items)

        def trial() -> bool:
            lingflow_switch.load()
            return _passes(chosen)

        return _in_fork(trial)

    def _reply(self, text: str) -> None:
        print(f"\n@lingflow {text}", file=self._replies, flush=True)

    def _trace(self, items: list[pytest.Item]) -> bool:
        """Runs the tests twice: what a test passes only the first time has been cached."""
        shared = set(lingflow_switch.AT_IMPORT)
        seconds: dict[int, float] = {}
        reached: list[set[int]] = []
        for index, (item, following) in enumerate(_with_next(items)):
            os.environ["LINGFLOW_GROUP"] = str(index)
            self._reached = lingflow_switch.trace(str(index))
            reached.append(self._reached)
            started = time.perf_counter()
            if all(report.passed for report in runtestprotocol(item, log=False, nextitem=following)):
                seconds[index] = time.perf_counter() - started
        again = [index for index in seconds if reached[index]]
        for index, (item, following) in zip(again, _with_next([items[index] for index in again])):
            second = lingflow_switch.trace("again")
            runtestprotocol(item, log=False, nextitem=following)
            shared |= reached[index] - second
        excused = self._unloaded + [item.nodeid for index, item in enumerate(items) if index not in seconds]
        shared |= self._in_fixtures
        self._reply(json.dumps({"seconds": seconds, "shared": sorted(shared), "excused": excused, "replays": self._replays}))
        return True

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, Any, None]:
        """Notes what is passed by a fixture that later tests get too."""
        before = set(self._reached)
        yield
        if fixturedef.scope != "function":
            self._in_fixtures |= self._reached - before


class EarlyCopy:
    """A copy of this process that waits, and lets a fork of itself go on for each request."""

    def keep(self) -> str | None:
        """Returns None in the original, and its request in each fork."""
        (requests, to_copy), (from_copy, replies) = os.pipe(), os.pipe()
        gc.freeze()
        if os.fork() != 0:
            os.close(requests)
            os.close(replies)
            self._requests, self._replies = os.fdopen(to_copy, "w", encoding="utf-8"), os.fdopen(from_copy, "rb")
            return None
        os.close(to_copy)
        for request in os.fdopen(requests, encoding="utf-8"):
            child = os.fork()
            if child == 0:
                return request
            os.write(replies, b"%d\n" % os.waitpid(child, 0)[1])
        os._exit(0)

    def replay(self, request: str) -> int:
        print(request, end="", file=self._requests, flush=True)
        return int(self._replies.readline())


def _without(excused: set[str], items: list[pytest.Item]) -> list[pytest.Item]:
    return [item for item in items if item.nodeid not in excused]


def _with_next(items: list[pytest.Item]) -> zip[tuple[pytest.Item, pytest.Item | None]]:
    return zip(items, [*items[1:], None])


def _passes(items: list[pytest.Item]) -> bool:
    for item, following in _with_next(items):
        if any(report.failed for report in runtestprotocol(item, log=False, nextitem=following)):
            item.session._setupstate.teardown_exact(None)
            return False
    return True


def _in_fork(work: Callable[[], bool]) -> int:
    child = os.fork()
    if child == 0:
        _exit_with(work)
    return os.waitpid(child, 0)[1]


def _exit_with(work: Callable[[], bool]) -> NoReturn:
    status = 1
    try:
        status = 0 if work() else 1
    finally:
        os._exit(status)
