"""Records the lines that run. The programs that tests start load it too, so it imports little."""

from __future__ import annotations

import os
import sys
import threading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

_open, _write, _close = os.open, os.write, os.close  # a test may patch them


class Recorder:
    """Records the lines that run in the files below a folder."""

    def __init__(self, root: str) -> None:
        self._root = root + os.sep
        self._log = ""
        self.executed: dict[str, set[int]] = {}
        self._paths: dict[str, str] = {}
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

    def resume(self) -> None:
        """Traces again if something else took over, as a RecursionError does."""
        if self._tracer is not None and sys.gettrace() is not self._tracer:
            sys.settrace(self._tracer)

    def log_to(self, log: str) -> None:
        """Appends each new line to a file at once, since a child may be killed, or replace itself."""
        self._log = log

    def read_log(self, log: str) -> None:
        with open(log, "rb") as file:
            for entry in file:
                line, _, path = os.fsdecode(entry.rstrip(b"\n")).partition(" ")
                lines = self._lines_of(path)
                if lines is not None:
                    lines.add(int(line))

    def stop(self) -> None:
        if self._tracer is not None:
            sys.settrace(None)

    def _lines_of(self, filename: str) -> set[int] | None:
        if filename not in self._files:
            path = self._paths[filename] = os.path.realpath(filename)
            ours = path.startswith(self._root) and path.endswith(".py") and "site-packages" not in path
            self._files[filename] = self.executed.setdefault(path, set()) if ours else None
        return self._files[filename]

    def _add(self, lines: set[int], code: CodeType, line: int) -> None:
        lines.add(line)
        if self._log:
            try:  # opened each time, because the program may close any descriptor
                log = _open(self._log, os.O_WRONLY | os.O_APPEND)
                _write(log, os.fsencode(f"{line} {self._paths[code.co_filename]}\n"))
                _close(log)
            except OSError:  # the line then counts as missed
                pass

    if sys.version_info >= (3, 12):

        def _on_line(self, code: CodeType, line: int) -> object:
            lines = self._lines_of(code.co_filename)
            if lines is not None:
                self._add(lines, code, line)
            return sys.monitoring.DISABLE

    def _on_call(self, frame: FrameType, event: str, arg: object) -> Any:
        code = frame.f_code
        lines = self._files.get(code.co_filename, False)
        if lines is None or (lines is False and self._lines_of(code.co_filename) is None):
            return None
        known = self._unseen.get(id(code))
        if known is None:
            starts = line_starts(code)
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
                if frame.f_lineno not in executed:
                    self._add(executed, code, frame.f_lineno)
                unseen.discard(frame.f_lineno)
            return on_line

        return on_line


def line_starts(code: CodeType) -> set[int]:
    if sys.version_info >= (3, 10):
        return {line for _, _, line in code.co_lines() if line}
    import dis

    return {line for _, line in dis.findlinestarts(code) if line}


RECORDER = Recorder(os.environ.get("LINGFLOW_WORKSPACE", ""))
RECORDER.start()
