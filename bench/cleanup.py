"""Plant dead code in a copy of a project, and compare lingflow with a peer.

Usage: cleanup.py LINGFLOW PEER PROJECT GLOB

PEER is the path of vulture, knip or deadcode. Each kind of dead code goes into ten of
the files that GLOB matches. What either tool says of the untouched project is
listed, to be read for false alarms.
"""

import json
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# By peer: its arguments, and each kind as text in which NAME marks what must be reported.
PEERS = {
    "vulture": (["."], {
        "import": "import colorsys as NAME",
        "private function": "def _NAME(a):\n    return a",
        "public function": "def NAME(a):\n    return a",
        "private class": "class _NAME:\n    pass",
        "constant": "_NAME = 3",
        "method": "class _HostNUMBER:\n    def _NAME(self):\n        pass\n\n\n_HostNUMBER()",
        "local": "def _hostNUMBER():\n    NAME = 1\n\n\n_hostNUMBER()",
        "called by dead code": "def _callerNUMBER():\n    _NAME()\n\n\ndef _NAME():\n    pass",
        "attribute": "class _HostNUMBER:\n    def __init__(self):\n        self._NAME = 1\n\n\n_HostNUMBER()",
        "parameter": "def _hostNUMBER(NAME):\n    pass\n\n\n_hostNUMBER(1)",
    }),
    "knip": (["--include", "exports,types,files", "--no-progress"], {
        "exported function": "export function NAME(a) {\n  return a;\n}",
        "exported constant": "export const NAME = 3;",
        "exported class": "export class NAME {}",
        "export list": "function NAME() {}\nexport { NAME };",
        "private function": "function NAME(a) {\n  return a;\n}",
        "import": "import { tmpdir as NAME } from 'node:os';",
    }),
    "deadcode": (["-test", "./..."], {
        "private function": "func NAME() {}",
        "exported function": "func XNAME() {}",
        "method": "type hostNUMBER int\n\nvar _ = hostNUMBER(1)\n\nfunc (hostNUMBER) NAME() {}",
        "called by dead code": "func callerNUMBER() { NAME() }\n\nfunc NAME() { callerNUMBER() }",
        "constant": "const NAME = 3",
    }),
}


def output(command, folder):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False).stdout


def ours(lingflow, folder):
    verdict = json.loads(output([lingflow, "check", "--only", "cleanup", "--no-cache", "--format", "json"], folder))
    return "".join(f"{f['path']}:{f['line']} {f['message']}\n" for f in verdict["findings"] if f["rule"].startswith("un"))


def plant(files, kinds):
    names = {kind: [] for kind in kinds}
    number = 100
    for kind, template in kinds.items():
        for file in random.choices(files, k=10):
            number += 1
            names[kind].append(f"planted{number}")
            with file.open("a") as source:
                source.write("\n\n" + template.replace("NAME", names[kind][-1]).replace("NUMBER", str(number)) + "\n")
    return names


def main(lingflow, peer, project, glob):
    arguments, kinds = PEERS[Path(peer).name]
    random.seed(1)
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(project, Path(scratch) / "project", symlinks=True))
        print("lingflow, untouched:", ours(lingflow, copy), "peer, untouched:", output([peer, *arguments], copy), sep="\n")
        names = plant(sorted(file for file in copy.glob(glob) if "_test" not in file.name), kinds)
        reports = ours(lingflow, copy), output([peer, *arguments], copy)
        for kind, planted in names.items():
            print(kind, *(sum(name in report for name in planted) for report in reports), sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
