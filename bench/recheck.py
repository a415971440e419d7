#!/usr/bin/env python3
"""Time `lingflow check` after ordinary edits, beside a cold run, and compare their results.

    bench/recheck.py [--base] [--verify] LINGFLOW FOLDER FILE:LINE...
    bench/recheck.py --replay COUNT LINGFLOW CLONE

Each LINE holds the whole signature of a function. FOLDER is edited, and put back.
"""

import argparse
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

# By extension: a statement, a function, and a parameter.
CODE = {
    ".go": ("_ = {n}", "func added{n}(n int) int {{ return n + 1 }}", "extra{n} int"),
    ".py": ("print({n})", "def added{n}(n): return n + 1", "extra{n}"),
    ".ts": ("console.log({n});", "function added{n}(n: number) {{ return n + 1; }}", "extra{n}: number"),
    ".java": ("System.out.println({n});", "public int added{n}(int n) {{ return n + 1; }}", "int extra{n}"),
}
EDITS = ("body", "function", "signature")
RUNS = 2


def edited(text, suffix, line, edit, n):
    statement, function, parameter = (code.format(n=n) for code in CODE[suffix])
    lines = text.split("\n")
    head = lines[line - 1]
    indent = re.match(r"\s*", head).group()
    if edit == "body":
        lines.insert(line, f"{indent}    {statement}")
    elif edit == "function":
        lines.insert(line - 1, indent + function)
    else:
        end = head.index(")", [*re.finditer(r"\w\(", head)][0].end())
        lines[line - 1] = head[:end] + ("" if head[end - 1] == "(" else ", ") + parameter + head[end:]
    return "\n".join(lines)


def check(args, *flags):
    """Return the wall time, the CPU time and the output."""
    command = [args.lingflow, "check", "--format", "json", *flags, *(["--base", "HEAD"] if args.base else [])]
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=args.folder, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        if os.waitstatus_to_exitcode(status) not in (0, 1, 3):
            raise SystemExit("lingflow failed")
        output.seek(0)
        return wall, usage.ru_utime + usage.ru_stime, output.read()


def least(runs):
    return min(run[0] for run in runs), min(run[1] for run in runs)


def report(name, runs, cold):
    wall, cpu = least(runs)
    print(f"| {name} | {cpu:.2f} ({cold[1] / cpu:.0f}x) | {wall:.2f} ({cold[0] / wall:.0f}x) |", flush=True)


def measure(args):
    cold = check(args, "--no-cache")
    print("| Edit | CPU seconds | Wall seconds |")
    report("cold", [cold], cold)
    report("filling the cache", [check(args)], cold)
    report("none", [check(args) for _ in range(RUNS)], cold)
    for place in args.places:
        name, line = place.rsplit(":", 1)
        file = Path(args.folder, name)
        original = file.read_text()
        for edit in EDITS:
            try:
                runs = []
                for n in range(RUNS):
                    file.write_text(edited(original, file.suffix, int(line), edit, n))
                    runs.append(check(args))
                if args.verify and check(args, "--no-cache")[2] != runs[-1][2]:
                    raise SystemExit(f"{place}, {edit}: the re-check differs from a cold run")
            finally:
                file.write_text(original)
            check(args)
            report(f"{name}, {edit}", runs, cold)


def replay(args):
    def git(*words):
        return subprocess.run(["git", "-C", args.folder, *words], check=True, capture_output=True, text=True).stdout.split()

    commits = git("rev-list", "--reverse", "--first-parent", f"-{args.replay}", "HEAD")
    for commit in commits:
        git("checkout", "--quiet", "--detach", commit)
        if check(args)[2] != check(args, "--no-cache")[2]:
            raise SystemExit(f"{commit}: the re-check differs from a cold run")
    print(f"{len(commits)} commits give what a cold run does")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", action="store_true", help="judge the change since HEAD")
    parser.add_argument("--verify", action="store_true", help="compare each kind of edit with a cold run")
    parser.add_argument("--replay", type=int, metavar="COUNT", help="check out the last commits in turn, and compare")
    parser.add_argument("lingflow", type=os.path.abspath)
    parser.add_argument("folder")
    parser.add_argument("places", nargs="*")
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        args = parser.parse_args()
        (replay if args.replay else measure)(args)


if __name__ == "__main__":
    main()
