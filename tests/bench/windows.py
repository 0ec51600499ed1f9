"""The benchmark `windows`: raycasts of the zip under Wine beside those of the same commit on Linux. scripts/bench runs it.

usage: windows.py WINDOWS LINUX WORKLOADS
"""
import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

ROUNDS = 5


def time_rays(program: str, scene: Path) -> Any:
    command = [program, "cast", str(scene), "--rays", str(scene.with_suffix(".csv")), "--time"]
    return json.loads(subprocess.check_output(command))


def main(windows: str, linux: str, workloads: Path) -> None:
    print("\n## windows\n\n| One ray | Under Wine | Linux | Times as long |\n|---|--:|--:|--:|")
    for name in ("model", "teapots", "rocks", "crowd"):
        rounds = [[time_rays(program, workloads / f"{name}.json") for program in (windows, linux)] for _ in range(ROUNDS)]
        if any(wine["hits"] != native["hits"] for wine, native in rounds):
            sys.exit(f"{name}: the two count different hits")
        medians = [statistics.median(report["ns_per_query"] for report in reports) for reports in zip(*rounds)]
        ratios = [wine["ns_per_query"] / native["ns_per_query"] for wine, native in rounds]
        print(f"| {name} | {medians[0]:.0f} ns | {medians[1]:.0f} ns | "
              f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f}) |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
