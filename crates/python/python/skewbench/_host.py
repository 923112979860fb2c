"""Runs an experiment's Python methods for the Rust runner.

Each of the runner's threads gets a process of its own. So the GIL holds nothing up, global seeds
do not mix, and a crash takes only one fit with it.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from typing_extensions import Self

    from ._methods import Method

# Threads inside a method would compete with the runner's, and change the order of its sums.
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "LOKY_MAX_CPU_COUNT"], "1"
)


class Host:
    def __init__(self, folders: list[Path]) -> None:
        """Modules are also looked for in `folders` and the working directory."""
        self._folders = [str(folder.resolve()) for folder in [*folders, Path()]]
        self._methods: dict[str, Method] = {}
        self._idle: list[Any] = []
        self._all: list[Any] = []
        self._is_open = True

    def __enter__(self) -> "Self":
        sys.path.extend(self._folders)
        return self

    def __exit__(self, *_: object) -> None:
        self._is_open = False
        for worker in self._all:
            worker.shutdown(kill_workers=True)
        for folder in self._folders:
            sys.path.remove(folder)

    def describe(self, path: str, needs: str) -> "Method":
        # Imported here, so that experiments without Python methods start at once.
        from ._methods import Method

        if path not in self._methods:
            self._methods[path] = Method.load(path)
        self._methods[path].require(needs)
        return self._methods[path]

    def resample(self, path: str, *arguments: Any) -> Any:
        return self._in_worker(self._methods[path].resample, arguments)

    def classify(self, path: str, *arguments: Any) -> Any:
        return self._in_worker(self._methods[path].classify, arguments)

    def _in_worker(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        from loky import BrokenProcessPool, ProcessPoolExecutor

        from ._methods import prepare_worker

        if not self._is_open:
            raise RuntimeError("the run has ended")
        try:
            worker = self._idle.pop()
        except IndexError:
            # The timeout ends workers whose parent was killed.
            worker = ProcessPoolExecutor(1, timeout=60, initializer=prepare_worker, env=_ONE_THREAD)
            self._all.append(worker)
        pending = worker.submit(function, *arguments)
        error = pending.exception()
        if not isinstance(error, BrokenProcessPool):
            self._idle.append(worker)
        if error is not None:
            raise RuntimeError(f"{type(error).__name__}: {' '.join(str(error).split())}")
        return pending.result()
