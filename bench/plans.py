#!/usr/bin/env python3
"""Compares `lingflow plan` with critical-path list scheduling: plans.py LINGFLOW FOLDER.

FOLDER holds task graphs as graph.json files, in DAGBench's format. Transfer costs are ignored.
"""

import heapq
import json
import subprocess
import sys
from functools import cache
from pathlib import Path
from statistics import fmean

WORKERS = 4


def list_schedule(cost: dict[str, float], needs: dict[str, list[str]]) -> float:
    unlocks: dict[str, list[str]] = {task: [] for task in cost}
    for task, needed in needs.items():
        for earlier in needed:
            unlocks[earlier].append(task)

    @cache
    def tail(task: str) -> float:
        return cost[task] + max(map(tail, unlocks[task]), default=0)

    waiting = {task: len(needed) for task, needed in needs.items()}
    ready = sorted((-tail(task), task) for task in cost if not waiting[task])
    running: list[tuple[float, str]] = []
    now = 0.0
    while ready or running:
        while ready and len(running) < WORKERS:
            task = heapq.heappop(ready)[1]
            heapq.heappush(running, (now + cost[task], task))
        now = running[0][0]
        while running and running[0][0] == now:
            for task in unlocks[heapq.heappop(running)[1]]:
                waiting[task] -= 1
                if not waiting[task]:
                    heapq.heappush(ready, (-tail(task), task))
    return now


def main(lingflow: str, folder: str) -> None:
    sys.setrecursionlimit(100_000)
    ours, theirs = [], []
    for file in sorted(Path(folder).rglob("graph.json")):
        graph = json.loads(file.read_text())["task_graph"]
        cost = {task["name"]: task["cost"] for task in graph["tasks"]}
        needs: dict[str, list[str]] = {task: [] for task in cost}
        for edge in graph["dependencies"]:
            needs[edge["target"]].append(edge["source"])
        tasks = json.dumps({"tasks": [{"id": task, "estimate": cost[task], "needs": needs[task]} for task in cost]})
        command = [lingflow, "plan", "-", "--workers", str(WORKERS), "--format", "json"]
        plan = json.loads(subprocess.run(command, input=tasks, text=True, capture_output=True, check=True).stdout)
        ours.append(plan["makespan"] / plan["lower_bound"])
        theirs.append(list_schedule(cost, needs) / plan["lower_bound"])
    worse = sum(a > b + 1e-9 for a, b in zip(ours, theirs))
    print(f"{len(ours)} graphs: lingflow {fmean(ours):.4f}, list scheduling {fmean(theirs):.4f}, worse on {worse}")


if __name__ == "__main__":
    main(*sys.argv[1:])
