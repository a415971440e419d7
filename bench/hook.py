#!/usr/bin/env python3
"""Times `lingflow hook` beside bandit, each as a whole process.

    bench/hook.py LINGFLOW BANDIT REPOSITORY [FILE...]

The hook is sent an Edit that adds a line to the end of a file, and writes nothing.
A first edit finds no cache, or with FILLED=1 what a check of the project left, as a
session's start does; later ones find the trees of what the file refers to.
The default files are all that are in Python and have 280 to 320 lines.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def measure(command, stdin, env, runs, cold=False):
    """Returns the median CPU and wall times, in milliseconds."""
    samples = []
    for _ in range(runs):
        if cold:
            shutil.rmtree(Path(env["HOME"], ".cache", "lingflow", "edits"), ignore_errors=True)
        started = time.perf_counter()
        process = subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        process.stdin.write(stdin)
        process.stdin.close()
        _, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status) != 0:
            sys.exit(f"{command} failed")
        samples.append((usage.ru_utime + usage.ru_stime, time.perf_counter() - started))
    return [1000 * statistics.median(column) for column in zip(*samples)]


def edit_event(root, file):
    text = file.read_text()
    edit = {"file_path": str(file), "old_string": text, "new_string": text + "\nRETRIES = 3\n"}
    return json.dumps({"hook_event_name": "PreToolUse", "cwd": str(root), "tool_name": "Edit", "tool_input": edit}).encode()


def main(lingflow, bandit, repository, *names):
    root = Path(repository).resolve()
    files = [root / name for name in names] or [f for f in sorted(root.rglob("*.py")) if 280 <= f.read_bytes().count(b"\n") <= 320]
    rows = []
    with tempfile.TemporaryDirectory() as home:
        env = {"HOME": home, "PATH": os.environ["PATH"]}
        if os.environ.get("FILLED"):
            subprocess.run([lingflow, "check"], cwd=root, env=env, stdout=subprocess.DEVNULL, check=False)
        print("start-up: %.1f ms CPU, %.1f wall" % tuple(measure([lingflow, "--version"], b"", env, 21)))
        print("CPU: first  later bandit  wall: first  later bandit  CPU ratio: first  later")
        for file in files:
            first = measure([lingflow, "hook"], edit_event(root, file), env, 7, cold=True)
            later = measure([lingflow, "hook"], edit_event(root, file), env, 11)
            theirs = measure([bandit, "-q", "--exit-zero", str(file)], b"", env, 3)
            rows.append([first[0], later[0], theirs[0], first[1], later[1], theirs[1], theirs[0] / first[0], theirs[0] / later[0]])
            show(rows[-1], file.relative_to(root))
    show(map(statistics.median, zip(*rows)), f"median of {len(rows)} files")


def show(row, name):
    print("%10.1f %6.1f %6.0f %12.1f %6.1f %6.0f %17.1f %6.1f " % tuple(row), name)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 3 else sys.exit(__doc__)
