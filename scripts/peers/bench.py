"""Time each case of cases.py on both sides, and print a Markdown table. Run it with scripts/bench."""

import json
import os
import subprocess
import sys

import cases
import cases_boosting
import cases_commands
import cases_decisions
import cases_ensembles
import cases_samplers
from cases import Case, Times

CASES = [
    *cases.CASES,
    *cases_boosting.CASES,
    *cases_decisions.CASES,
    *cases_ensembles.CASES,
    *cases_samplers.CASES,
    *cases_commands.CASES,
]


def measure(case: int, side: str) -> tuple[Times, float]:
    """Runs one side in a process of its own, for its peak memory in MB."""
    child = subprocess.Popen(
        [sys.executable, __file__, "--side", str(case), side], stdout=subprocess.PIPE
    )
    assert child.stdout is not None
    output = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise RuntimeError(f"{CASES[case].name}: {side} failed")
    times: Times = json.loads(output.splitlines()[-1])
    return times, times.pop("peak", usage.ru_maxrss / 1024)


def seconds(value: float) -> str:
    return f"{value:.3g} s" if value >= 1 else f"{1000 * value:.3g} ms"


def row(number: int, case: Case) -> str:
    peers = {name: measure(number, name) for name in case.peers}
    ours = [measure(number, name) for name in case.ours]
    # Only the inputs on which a peer runs at all count, each with its fastest peer.
    items = [
        item
        for item in ours[0][0]
        if not peers or any(item in times for times, _ in peers.values())
    ]
    own = [sum(times[item] for item in items) for times, _ in ours]
    cells = [case.name, "", "", " / ".join(map(seconds, own)), "", case.goal, f"{ours[0][1]:.0f}"]
    if peers:
        winners = {
            item: min((times[item], name) for name, (times, _) in peers.items() if item in times)
            for item in items
        }
        theirs = sum(time for time, _ in winners.values())
        names = sorted({name for _, name in winners.values()})
        cells[0] += f" ({len(items)} sets)" if len(items) > 1 else ""
        cells[1:3] = ", ".join(names), seconds(theirs)
        cells[4] = " / ".join(f"{theirs / time:.3g}x" for time in own)
        cells[6] += f" / {min(peers[name][1] for name in names):.0f}"
    return f"| {' | '.join(cells)} |"


def main() -> None:
    if sys.argv[1:2] == ["--side"]:
        case = CASES[int(sys.argv[2])]
        print(json.dumps((case.ours | case.peers)[sys.argv[3]]()))
        return
    os.environ["PYTHONWARNINGS"] = "ignore"
    print(
        "| Work | Peer | Peer's time | Ours (Rust / Python) | Ratio | Goal | Peak MB (ours / peer) |"
    )
    print("|:--|:--|--:|--:|--:|--:|--:|")
    for number, case in enumerate(CASES):
        if len(sys.argv) == 1 or any(part.lower() in case.name.lower() for part in sys.argv[1:]):
            print(row(number, case), flush=True)


if __name__ == "__main__":
    main()
