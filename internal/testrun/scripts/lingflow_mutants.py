"""Makes pytest collect once, and then run tests in a fork for each request."""

from __future__ import annotations

import gc
import json
import os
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

    @pytest.hookimpl(tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> None:
        config.option.tbstyle = "no"  # explaining a failure takes longer than most tests
        if hasattr(config.option, "numprocesses"):
            config.option.numprocesses = 0

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> NoReturn:
        items = sorted(session.items, key=lambda item: (item.location[0], item.location[1] or 0, item.nodeid))
        gc.freeze()  # or each fork's collections would copy every page
        self._reply("ready")
        for request in self._requests:
            if request.strip() == "trace":
                if _in_fork(lambda: self._trace(items)) != 0:
                    self._reply("{}")
            else:
                self._reply(str(_in_fork(lambda: _passes([items[int(index)] for index in json.loads(request)]))))
        os._exit(0)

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
        self._reply(json.dumps({"seconds": seconds, "shared": sorted(shared | self._in_fixtures)}))
        return True

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, Any, None]:
        """Notes what is passed by a fixture that later tests get too."""
        before = set(self._reached)
        yield
        if fixturedef.scope != "function":
            self._in_fixtures |= self._reached - before


def _with_next(items: list[pytest.Item]) -> zip[tuple[pytest.Item, pytest.Item | None]]:
    return zip(items, [*items[1:], None])


def _passes(items: list[pytest.Item]) -> bool:
    lingflow_switch.load()
    for item, following in _with_next(items):
        if any(report.failed for report in runtestprotocol(item, log=False, nextitem=following)):
            item.session._setupstate.teardown_exact(None)
            return False
    return True


def _in_fork(work: Callable[[], bool]) -> int:
    child = os.fork()
    if child == 0:
        status = 1
        try:
            status = 0 if work() else 1
        finally:
            os._exit(status)
    return os.waitpid(child, 0)[1]
