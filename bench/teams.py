#!/usr/bin/env python3
"""Times 12 independent tasks on 1 worker and on 4: teams.py LINGFLOW WORKFLOW SECONDS.

Each scripted agent waits SECONDS before it answers. The tests are real, so pytest and coverage must be on PATH.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

AGENT = Path(__file__).resolve().parent.parent / "e2e/testdata/team/fixtures/agent.sh"
TASKS = [f"task{number}" for number in range(12)]


def run_team(lingflow: str, workflow: str, seconds: str, workers: int, home: Path) -> float:
    project = home / "project"
    (project / "tests").mkdir(parents=True)
    (project / "pyproject.toml").write_text('[project]\nname = "p"\n\n[tool.pytest.ini_options]\npythonpath = ["."]\n')
    (project / "calc.py").write_text("def half(n):\n    return n / 2\n")
    (project / "tests/test_half.py").write_text("from calc import half\n\n\ndef test_half():\n    assert half(4) == 2\n")
    (home / "tasks.json").write_text(json.dumps({"tasks": [{"id": task, "files": [f"{task}.*"]} for task in TASKS]}))
    # Without a tester nothing would cover new code, so there the coder writes a page.
    suffix = "md" if workflow == "quick" else "py"
    (home / "play.sh").write_text(f'sleep {seconds}\ncoder() {{ definition >"$task.{suffix}"; }}\n')
    environment = {"PATH": os.environ["PATH"], "HOME": str(home / "user"), "PLAY": str(home / "play.sh")}

    def call(*command: str) -> str:
        return subprocess.run(command, cwd=project, env=environment, check=True, capture_output=True, text=True).stdout

    call("git", "init", "-q")
    call("git", "add", "-A")
    call("git", "-c", "user.name=bench", "-c", "user.email=bench@localhost", "commit", "-qm", "Start")
    started, before = time.monotonic(), resource.getrusage(resource.RUSAGE_CHILDREN)
    team = json.loads(call(lingflow, "run", "--tasks", "../tasks.json", "--workers", str(workers), "--workflow", workflow,
                           "--unattended", "--agent", f"cmd:{AGENT}", "--format", "json"))
    took, after = time.monotonic() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    files = call("git", "ls-tree", "--name-only", team["branch"]).split()
    if missing := [task for task in TASKS if f"{task}.{suffix}" not in files]:
        sys.exit(f"the merged branch lacks {missing}")
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{workers} at a time: {took:.1f} s, {cpu:.1f} s of CPU, all {len(TASKS)} changes merged", flush=True)
    return took


def main() -> None:
    lingflow, workflow, seconds = sys.argv[1:]
    times = {}
    for workers in (4, 1):
        with tempfile.TemporaryDirectory() as home:
            times[workers] = run_team(os.path.abspath(lingflow), workflow, seconds, workers, Path(home))
    print(f"{times[1] / times[4]:.2f}x")


if __name__ == "__main__":
    main()
