"""Decides at run time whether a mutant is on. The protocol is that of Harness, in harness.go."""

from __future__ import annotations

import builtins
import os

SPARE_STEPS = 200_000
_FILE = os.environ["LINGFLOW_SWITCH"]
_LOG = os.open(_FILE + ".log", os.O_WRONLY | os.O_APPEND)
_write, _exit = os.write, os._exit  # a test may patch them


def trace(group: str) -> set[int]:
    """Turns every mutant off, and returns the set to which those that are passed get added."""
    reached: set[int] = set()
    steps, milestone = 0, 1024

    def is_on(mutant: int) -> bool:
        nonlocal steps, milestone
        steps += 1
        if steps >= milestone:
            milestone *= 2
            _write(_LOG, f"{group}\t#{steps}\n".encode())
        if mutant not in reached:
            reached.add(mutant)
            _write(_LOG, f"{group}\t{mutant}\n".encode())
        return False

    vars(builtins)["_lingflow"] = is_on
    return reached


def load() -> set[int]:
    """Does as the switch file says."""
    with open(_FILE, encoding="ascii") as file:
        active, steps = map(int, file.read().split())
    if active == 0:
        return trace(os.environ.get("LINGFLOW_GROUP", ""))
    steps += SPARE_STEPS

    def is_on(mutant: int) -> bool:
        nonlocal steps
        steps -= 1
        if steps < 0:
            _write(_LOG, b"!\n")
            _exit(1)
        return mutant == active

    vars(builtins)["_lingflow"] = is_on
    return set()


AT_IMPORT = load()
