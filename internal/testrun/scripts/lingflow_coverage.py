"""Line coverage with nothing to install. The executable lines are those of coverage.py."""

from __future__ import annotations

import ast
import configparser
import fnmatch
import io
import os
import re
import sys
import tokenize
import warnings
from collections.abc import Iterator
from types import CodeType

from lingflow_recorder import line_starts

DEFAULT_EXCLUSIONS = [
    r"#\s*(pragma|PRAGMA)[:\s]?\s*(no|NO)\s*(cover|COVER)",
    r"^\s*(((async )?def .*?)?[\])]+(\s*->.*?)?:\s*)?\.\.\.\s*(#|$)",
    r"if (typing\.)?TYPE_CHECKING:",
]
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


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
    compiled = {line for inner in _code_objects(code) for line in line_starts(inner)} if tree.body else set()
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
