"""Points an editable install at lingflow's workspace instead of the user's checkout.

Python imports this module as it starts, so it reaches the programs that tests start too.
"""

from __future__ import annotations

import importlib.machinery
import importlib.util
import os
import sys
from importlib.machinery import ModuleSpec

TYPE_CHECKING = False  # importing typing would slow the start of every process
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType
    from typing import Any

WORKSPACE = os.environ.get("LINGFLOW_WORKSPACE", "")
CHECKOUT = os.environ.get("LINGFLOW_CHECKOUT", "")
SCRIPTS = os.path.dirname(__file__)


def _within(folder: str, path: str) -> bool:
    return (path + os.sep).startswith(folder + os.sep)


def moved(path: str) -> str:
    """Returns where a path into the checkout's own code lies in the workspace."""
    real = os.path.realpath(path)
    installed = "site-packages" in real or any(
        _within(CHECKOUT, prefix) and _within(prefix, real)
        for prefix in (os.path.realpath(sys.prefix), os.path.realpath(sys.base_prefix))
    )
    if installed or not _within(CHECKOUT, real) or _within(WORKSPACE, real) or _within(SCRIPTS, real):
        return path
    return WORKSPACE + real[len(CHECKOUT) :]


class Redirect:
    """Wraps the finder that Hatch and PDM use for an exact editable install."""

    def __init__(self, finder: Any) -> None:
        self._finder = finder

    def __getattr__(self, name: str) -> Any:
        return getattr(self._finder, name)

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec: ModuleSpec | None = self._finder.find_spec(name, path, target)
        if spec is None or not spec.origin or moved(spec.origin) == spec.origin:
            return spec
        origin = moved(spec.origin)
        return importlib.util.spec_from_file_location(name, origin) if os.path.exists(origin) else None


def _editable_paths() -> list[str]:
    """Returns the paths in .pth files. Python drops those that the sandbox hides."""
    paths = []
    for folder in sys.path:
        for name in os.listdir(folder) if folder.endswith("-packages") and os.path.isdir(folder) else ():
            if name.endswith(".pth"):
                with open(os.path.join(folder, name), encoding="utf-8", errors="replace") as file:
                    paths += [line.strip() for line in file if os.path.isabs(line)]
    return paths


def _redirect() -> None:
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):  # setuptools
            mapping = getattr(module, "MAPPING", {})
            mapping.update({package: moved(path) for package, path in mapping.items()})
            for paths in getattr(module, "NAMESPACES", {}).values():
                paths[:] = [moved(path) for path in paths]
    hidden = [path for path in _editable_paths() if moved(path) != path and path not in sys.path]
    sys.path[:] = [moved(entry) if os.path.isabs(entry) else entry for entry in sys.path + hidden]
    sys.meta_path[:] = [
        Redirect(finder) if "editables" in getattr(finder, "__module__", "") else finder for finder in sys.meta_path
    ]


def _run_shadowed() -> None:
    """Runs the sitecustomize that Python would have found without this one."""
    spec = importlib.machinery.PathFinder.find_spec(__name__, [entry for entry in sys.path if entry != SCRIPTS])
    if spec and spec.loader:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


if WORKSPACE != CHECKOUT:
    _redirect()
if "LINGFLOW_SWITCH" in os.environ:
    importlib.import_module("lingflow_switch")
if "LINGFLOW_LINES" in os.environ:  # a test started this program
    importlib.import_module("lingflow_recorder").RECORDER.log_to(os.environ["LINGFLOW_LINES"])
if os.path.basename(sys.argv[0]) == "manage.py" and os.environ.pop("LINGFLOW_DJANGO", ""):
    importlib.import_module("lingflow_django")
_run_shadowed()
