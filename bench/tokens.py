#!/usr/bin/env python3
"""Time lingflow beside tiktoken on conversations joined into one.

    bench/tokens.py LINGFLOW DIR

DIR holds OpenAI-style arrays of messages, one a file. Needs tiktoken. Times are
CPU seconds, the best of five; lingflow's are for the whole process.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import tiktoken


def cpu():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def best(job, times=5):
    runs = []
    for _ in range(times):
        start = cpu()
        result = job()
        runs.append(cpu() - start)
    return min(runs), result


def texts(message):
    yield message.get("content") or ""
    for call in message.get("tool_calls") or []:
        yield from (call["function"]["name"], call["function"]["arguments"])


lingflow, folder = sys.argv[1:]
messages = [m for path in sorted(Path(folder).glob("*.json")) for m in json.loads(path.read_bytes())]
with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
    json.dump(messages, file)
    file.flush()

    def context(*args):
        return subprocess.run([lingflow, "context", *args, file.name], capture_output=True, check=True).stdout

    for name in ("o200k_base", "cl100k_base"):
        load, encoding = best(lambda: tiktoken.get_encoding(name), times=1)
        theirs, total = best(lambda: sum(4 + sum(len(encoding.encode_ordinary(t)) for t in texts(m)) for m in messages))
        ours, out = best(lambda: context("count", "--model", name, "--format", "json"))
        print(f"{name}: tiktoken {total} tokens, {theirs:.3f} s after {load:.3f} s to load;", end=" ")
        print(f"lingflow {json.loads(out)['total']} tokens, {ours:.3f} s")
    print(f"compress to 30%: {best(lambda: context('compress', '--budget', str(total * 3 // 10)))[0]:.3f} s")
    print(f"compress by tiers: {best(lambda: context('compress'))[0]:.3f} s")
