"""Line coverage with nothing to install. The executable lines are those of coverage.py."""

from __future__ import annotations

import ast
import configparser
import dis
import fnmatch
import io
import os
import re
import sys
import threading
import tokenize
import warnings
from collections.abc import Iterator
from types import CodeType, FrameType
from typing import Any

DEFAULT_EXCLUSIONS = [
    r"#\s*(pragma|PRAGMA)[:\s]?\s*(no|NO)\s*(cover|COVER)",
    r"^\s*(((async )?def .*?)?[\])]+(\s*->.*?)?:\s*)?\.\.\.\s*(#|$)",
    r"if (typing\.)?TYPE_CHECKING:",
]
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Recorder:
    """Records the lines that run in the files below a folder."""

    def __init__(self, root: str) -> None:
        self._root = root + os.sep
        self.executed: dict[str, set[int]] = {}
        self._files: dict[str, set[int] | None] = {}
        # By id, because equal code in two files compares equal. The code is kept so that its id stays its own.
        self._unseen: dict[int, tuple[set[int], CodeType]] = {}
        self._tracer: Any = None

    def start(self) -> None:
        if sys.version_info >= (3, 12):
            monitoring = sys.monitoring
            tool = next(tool for tool in (4, 3, 2, 1) if monitoring.get_tool(tool) is None)
            monitoring.use_tool_id(tool, "lingflow")
            monitoring.register_callback(tool, monitoring.events.LINE, self._on_line)
            monitoring.set_events(tool, monitoring.events.LINE)
        else:
            self._tracer = self._on_call
            threading.settrace(self._tracer)
            sys.settrace(self._tracer)

    def resume(self) -> bool:
        """Traces again if something else took over, as a RecursionError does, and says whether it had to."""
        displaced = self._tracer is not None and sys.gettrace() is not self._tracer
        if displaced:
            sys.settrace(self._tracer)
        return displaced

    def stop(self) -> None:
        if self._tracer is not None:
            sys.settrace(None)

    def _lines_of(self, filename: str) -> set[int] | None:
        if filename not in self._files:
            path = os.path.realpath(filename)
            ours = path.startswith(self._root) and path.endswith(".py") and "site-packages" not in path
            self._files[filename] = self.executed.setdefault(path, set()) if ours else None
        return self._files[filename]

    if sys.version_info >= (3, 12):

        def _on_line(self, code: CodeType, line: int) -> object:
            lines = self._lines_of(code.co_filename)
            if lines is not None:
                lines.add(line)
            return sys.monitoring.DISABLE

    def _on_call(self, frame: FrameType, event: str, arg: object) -> Any:
        code = frame.f_code
        lines = self._files.get(code.co_filename, False)
        if lines is None or (lines is False and self._lines_of(code.co_filename) is None):
            return None
        known = self._unseen.get(id(code))
        if known is None:
            starts = _line_starts(code)
            if code.co_name != "<module>" and len(starts) > 1:
                starts.discard(code.co_firstlineno)  # a function's first line gives no event
            known = self._unseen[id(code)] = (starts, code)
        unseen = known[0]
        if not unseen:
            return None  # so a function that is fully covered runs untraced
        executed = self._files[code.co_filename]
        assert executed is not None

        def on_line(frame: FrameType, event: str, arg: object) -> Any:
            if event == "line":
                executed.add(frame.f_lineno)
                unseen.discard(frame.f_lineno)
            return on_line

        return on_line


def _line_starts(code: CodeType) -> set[int]:
    return {line for _, line in dis.findlinestarts(code) if line}


def _code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType) and constant.co_name != "__annotate__":
            yield from _code_objects(constant)


class Settings:
    """What the project's coverage.py configuration leaves out."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        options = _read_options(folder)
        patterns = options.get("report.exclude_lines", DEFAULT_EXCLUSIONS) + options.get("report.exclude_also", [])
        self.exclusions = [re.compile(pattern, re.MULTILINE) for pattern in patterns]
        self._omitted = options.get("run.omit", []) + options.get("report.omit", [])

    def omits(self, path: str) -> bool:
        return any(
            fnmatch.fnmatch(path, pattern if pattern.startswith("*") else os.path.normpath(os.path.join(self._folder, pattern)))
            for pattern in self._omitted
        )


def _read_options(folder: str) -> dict[str, list[str]]:
    for name, prefix in ((".coveragerc", ""), ("setup.cfg", "coverage:"), ("tox.ini", "coverage:")):
        parser = configparser.RawConfigParser(strict=False)
        parser.read(os.path.join(folder, name), encoding="utf-8-sig")
        options = {
            f"{section}.{key}": [item.strip() for item in re.split(r"[,\n]" if key == "omit" else r"\n", value) if item.strip()]
            for section in ("run", "report")
            if parser.has_section(prefix + section)
            for key, value in parser.items(prefix + section)
        }
        if options:
            return options
    manifest = os.path.join(folder, "pyproject.toml")
    if not os.path.isfile(manifest):
        return {}
    toml = __import__("tomllib" if sys.version_info >= (3, 11) else "tomli")  # pytest depends on tomli
    with open(manifest, encoding="utf-8-sig") as file:
        tables = toml.loads(file.read()).get("tool", {}).get("coverage", {})
    return {f"{section}.{key}": value for section in ("run", "report") for key, value in tables.get(section, {}).items()}


def measure(path: str, executed: set[int], settings: Settings) -> tuple[set[int], set[int]]:
    """Returns the first lines of a file's statements: those that ran, and those that did not."""
    if settings.omits(path):
        return set(), set()
    with tokenize.open(path) as file:
        source = file.read()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.parse(source)
        code = compile(tree, path, "exec", dont_inherit=True)
    first, clause_ends = _logical_lines(source)
    compiled = {line for inner in _code_objects(code) for line in _line_starts(inner)} if tree.body else set()
    ignored = _excluded(source, tree, first, clause_ends, settings) | _docstrings(tree)
    statements = {first.get(line, line) for line in compiled - ignored} - ignored
    covered = statements & {first.get(line, line) for line in executed}
    return covered, statements - covered


def _logical_lines(source: str) -> tuple[dict[int, int], dict[int, int]]:
    """Returns the first line of each line's statement, and the last line of each indented clause by its first."""
    first: dict[int, int] = {}
    clause_ends: dict[int, int] = {}
    open_clauses: list[int] = []
    start = previous = last = 0
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.INDENT:
            open_clauses.append(previous)
        elif token.type == tokenize.DEDENT:
            clause_ends[open_clauses.pop()] = last
        elif token.type == tokenize.NEWLINE and start:
            last = token.start[0]
            first.update(dict.fromkeys(range(start, last + 1), start))
            previous, start = start, 0
        elif not start and token.string.strip() and token.type != tokenize.COMMENT:
            start = token.start[0]
    return first, clause_ends


def _excluded(source: str, tree: ast.Module, first: dict[int, int], clause_ends: dict[int, int], settings: Settings) -> set[int]:
    excluded: set[int] = set()
    for pattern in settings.exclusions:
        for match in pattern.finditer(source):
            lines = range(source.count("\n", 0, match.start()) + 1, source.count("\n", 0, match.end()) + 2)
            excluded.update(first.get(line, line) for line in lines)
    marked = set(excluded)
    for line in marked & clause_ends.keys():
        excluded.update(range(line, clause_ends[line] + 1))
    for node in ast.walk(tree):
        if isinstance(node, DEFINITIONS):
            top = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
            if marked.intersection(range(top, node.lineno + 1)):
                excluded.update(range(top, (node.end_lineno or top) + 1))
    return excluded


def _docstrings(tree: ast.Module) -> set[int]:
    lines: set[int] = set()
    for node in ast.walk(tree):
        if isinstance(node, (ast.Module, *DEFINITIONS)) and ast.get_docstring(node, clean=False) is not None:
            docstring = node.body[0]
            lines.update(range(docstring.lineno, (docstring.end_lineno or docstring.lineno) + 1))
    return lines
