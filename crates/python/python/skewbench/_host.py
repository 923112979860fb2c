"""Runs an experiment's Python methods for the Rust runner.

Each of the runner's threads gets a process of its own. So the GIL holds nothing up, global seeds
do not mix, and a crash takes only one fit with it.
"""

import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._log import Log, call_and_flush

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
        self._idle: list[_Worker] = []
        self._all: list[_Worker] = []
        self._is_open = True
        self._log = Log()

    def __enter__(self) -> "Self":
        sys.path.extend(self._folders)
        return self

    def __exit__(self, *_: object) -> None:
        self._is_open = False
        for worker in self._all:
            worker.stop()
        for folder in self._folders:
            sys.path.remove(folder)
        if self._log.path is not None:
            print(f"Output of the Python methods: {self._log.path}", file=sys.stderr)

    def log_to(self, stem: Path) -> None:
        self._log.stem = stem

    def describe(self, path: str, needs: str) -> "Method":
        # Imported here, so that experiments without Python methods start at once.
        from ._methods import Method

        if path not in self._methods:
            with self._log.capturing(f"loading {path}"):
                self._methods[path] = Method.load(path)
        self._methods[path].require(needs)
        return self._methods[path]

    def check_decision(self, path: str, params: dict[str, Any]) -> None:
        with self._log.capturing(f"checking {path}"):
            self._methods[path].check_decision(params)

    def resample(self, path: str, *arguments: Any) -> Any:
        return self._in_worker(path, self._methods[path].resample, *arguments)

    def classify(self, path: str, *arguments: Any) -> Any:
        return self._in_worker(path, self._methods[path].classify, *arguments)

    def train(self, path: str, *arguments: Any) -> Any:
        return self._in_worker(path, self._methods[path].train, *arguments)

    def _in_worker(
        self,
        path: str,
        function: Callable[..., Any],
        params: dict[str, Any],
        seed: int,
        x: Any,
        *others: Any,
    ) -> Any:
        from loky import BrokenProcessPool

        from ._methods import failure

        if not self._is_open:
            raise RuntimeError("the run has ended")
        try:
            worker = self._idle.pop()
        except IndexError:
            worker = _Worker(self._log)
            self._all.append(worker)
        settings = "".join(f", {name}={value}" for name, value in params.items())
        worker.heading = f"{path} on {len(x)} rows, seed {seed}{settings}"
        pending = worker.process.submit(call_and_flush, function, params, seed, x, *others)
        error = pending.exception()
        worker.log_output()
        if not isinstance(error, BrokenProcessPool):
            self._idle.append(worker)
        if error is not None:
            raise failure(error)
        return pending.result()


class _Worker:
    """A process that writes to a file of its own, so that the lines of two fits never mix."""

    def __init__(self, log: Log) -> None:
        from loky import ProcessPoolExecutor

        from ._methods import prepare_worker

        self.heading = ""
        self._log = log
        self._folder = tempfile.TemporaryDirectory(prefix="skewbench-", ignore_cleanup_errors=True)
        self._output = Path(self._folder.name, "output")
        self._logged = 0
        # The timeout ends workers whose parent was killed.
        self.process = ProcessPoolExecutor(
            1, timeout=60, initializer=prepare_worker, initargs=(self._output,), env=_ONE_THREAD
        )

    def log_output(self) -> None:
        # A worker that failed to start, or has been stopped, has no file.
        with suppress(FileNotFoundError), self._output.open("rb") as file:
            file.seek(self._logged)
            output = file.read()
            self._logged += len(output)
            self._log.add(self.heading, output)

    def stop(self) -> None:
        self.process.shutdown(kill_workers=True)
        self.log_output()
        self._folder.cleanup()
