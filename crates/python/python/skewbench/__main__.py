"""The ``skewbench`` command, with Python methods available to experiment files."""

import signal
import sys
from pathlib import Path

from . import _native
from ._host import Host


def main() -> None:
    # Python's own handler would wait for the native code to return. A run installs its own.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    folders = [Path(word).parent for word in sys.argv[1:] if word.lower().endswith(".toml")]
    with Host(folders) as host:
        code = _native.main(sys.argv, host)
    sys.exit(code)


if __name__ == "__main__":
    main()
