"""Keeps what an experiment's Python methods print, log or warn out of the terminal."""

import ctypes
import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any, TextIO


class Log:
    """A file of one run, which is made only if there is something to put in it."""

    def __init__(self) -> None:
        # The file's path starts with this.
        self.stem = Path(tempfile.gettempdir(), "skewbench")
        self.path: Path | None = None
        self._lock = threading.Lock()

    def add(self, heading: str, output: bytes) -> None:
        if not output.strip():
            return
        with self._lock:
            if self.path is None:
                self.stem.parent.mkdir(parents=True, exist_ok=True)
                started = time.strftime("%Y%m%d-%H%M%S")
                self.path = self.stem.with_name(f"{self.stem.name}-{started}-{os.getpid()}.txt")
            with self.path.open("ab") as file:
                file.write(f"== {heading}\n".encode() + output.rstrip() + b"\n")

    @contextmanager
    def capturing(self, heading: str) -> Iterator[None]:
        """Takes what this process writes, as when it imports a method."""
        written: list[str] = []
        streams: list[Any] = [_Diverted(stream, written) for stream in (sys.stdout, sys.stderr)]
        try:
            with redirect_stdout(streams[0]), redirect_stderr(streams[1]):
                yield
        finally:
            for stream in streams:
                stream.release()
            self.add(heading, "".join(written).encode(errors="replace"))


class _Diverted:
    """A stream that is the original again once released, since a logger may hold on to it."""

    def __init__(self, original: TextIO, written: list[str]) -> None:
        self._original = original
        self._write: Callable[[str], object] = written.append

    def release(self) -> None:
        self._write = self._original.write

    def write(self, text: str) -> int:
        self._write(text)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._original, name)


def send_output_to(path: Path) -> None:
    """For a worker. Native libraries write to the descriptors, not to Python's streams."""
    with path.open("ab") as file:
        for descriptor in (1, 2):
            os.dup2(file.fileno(), descriptor)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace", line_buffering=True)  # type: ignore[union-attr]


def call_and_flush(function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        # C has buffers of its own. Not every system lets us reach them.
        with suppress(OSError, TypeError, AttributeError):
            ctypes.CDLL(None).fflush(None)
