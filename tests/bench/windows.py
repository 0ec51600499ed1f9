"""Rays of the zip under Wine beside those of the same commit for Linux, in turns.

usage: windows.py WINDOWS LINUX WORKLOADS
"""
import sys
from pathlib import Path

from released import row, run

TURNS = 5


def main(windows: str, linux: str, workloads: Path) -> None:
    print("\n## windows\n\n| One ray | Under Wine | Linux | Times as long | Target | Met |\n|---|--:|--:|--:|--:|---|")
    for name in ("model", "teapots", "rocks", "crowd"):
        command = ["cast", workloads / f"{name}.json", "--rays", workloads / f"{name}.csv", "--time"]
        turns = [[run(program, *command).result for program in (windows, linux)] for _ in range(TURNS)]
        if any(ours["hits"] != theirs["hits"] for ours, theirs in turns):
            sys.exit(f"{name}: the two differ in their hits")
        row(name, [[result["ns_per_query"] for result in turn] for turn in turns], "ns", "1.15", lambda ratio: ratio <= 1.15)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
