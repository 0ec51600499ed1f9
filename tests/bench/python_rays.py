"""The benchmark `python`: a batch of rays from Python beside the same batch in C++. scripts/bench runs it.

usage: python_rays.py HITLAB WORKLOADS
"""
import json
import math
import statistics
import subprocess
import sys
import timeit
from pathlib import Path

import numpy as np

import hitlab

TURNS = 21
BUDGET = 0.5  # `cast --time` takes the best pass within this many seconds.


def print_row(program: str, scene: Path, rays: Path) -> None:
    table = np.loadtxt(rays, delimiter=",", skiprows=1)
    origins, directions = table[:, :3].copy(), table[:, 3:6].copy()
    limits = table[:, 6].copy() if table.shape[1] > 6 else np.full(len(table), np.inf)
    world = hitlab.World.load(scene)

    def cast() -> hitlab.Hits:
        return world.raycast(origins, directions, limits, backfaces=True, threads=1)

    ours, native = [], []
    for _ in range(TURNS):
        report = json.loads(subprocess.run([program, "cast", scene, "--rays", rays, "--backfaces", "--time", "--batch", "--threads", "1"],
                                           check=True, capture_output=True).stdout)
        if report["hits"] != cast().hit.sum():
            raise SystemExit(f"{scene}: the two count different hits")
        native.append(report["ns_per_query"])
        passes = math.ceil(1e9 * BUDGET / (native[-1] * len(table)))
        ours.append(1e9 * min(timeit.repeat(cast, number=1, repeat=passes)) / len(table))
    ratio = statistics.median(a / b for a, b in zip(ours, native))
    print(f"| {scene.stem} | {statistics.median(ours):.0f} ns | {statistics.median(native):.0f} ns | {ratio:.2f} |")


def main(program: str, workloads: str) -> None:
    print("\n## python\n\n| A ray in a batch | Python | C++ | Ratio |\n|---|--:|--:|--:|")
    for name in ("model", "teapots", "crowd"):
        print_row(program, Path(workloads) / f"{name}.json", Path(workloads) / f"{name}.csv")


if __name__ == "__main__":
    main(*sys.argv[1:])
