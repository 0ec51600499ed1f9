"""Whole commands beside those of a released program, in turns.

usage: released.py HITLAB RELEASED DATA WORKLOADS

Each row has five runs or more, with other models or seeds, and gives their median and range.
"""
import json
import random
import resource
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Sequence

MODELS = ["teapot", "spot", "wingnut", "rocker-arm", "scorpion", "human", "hammer", "bunny"]
PROPS = ["chair", "barrel_large", "table_long", "lamp_standing", "couch"]
PATHS_A_RUN = 40


@dataclass
class Run:
    result: Any
    seconds: float
    cpu_seconds: float


def run(program: str, *arguments: object) -> Run:
    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    started, spent = time.perf_counter(), cpu()
    output = subprocess.run([program, *map(str, arguments)], check=True, stdout=subprocess.PIPE).stdout
    return Run(json.loads(output), time.perf_counter() - started, cpu() - spent)


def row(what: str, pairs: Sequence[Sequence[float]], unit: str, target: str = "",
        meets: Callable[[float], bool] | None = None) -> None:
    """Each pair is ours and the released program's."""
    ours, theirs = (statistics.median(pair[i] for pair in pairs) for i in (0, 1))
    ratios = [pair[0] / pair[1] for pair in pairs]
    ratio = statistics.median(ratios)
    met = "" if meets is None else "yes" if meets(ratio) else "no"
    print(f"| {what} | {ours:.3g} {unit} | {theirs:.3g} {unit} | {ratio:.2f} ({min(ratios):.2f} to {max(ratios):.2f}) "
          f"| {target} | {met} |", flush=True)


def mean_row(what: str, pairs: Sequence[Sequence[float]], is_target: bool) -> None:
    ours, theirs = (statistics.mean(pair[i] for pair in pairs) for i in (0, 1))
    verdict = f"no lower | {'yes' if ours >= theirs else 'no'}" if is_target else "|"
    print(f"| {what} | {ours:.4f} | {theirs:.4f} | | {verdict} |", flush=True)


def fitting(programs: list[str], data: Path, scratch: Path) -> None:
    for kind in ("primitives", "hulls"):
        runs = [[run(program, "fit", data / "models" / f"{model}.obj", "--kind", kind, "-o", scratch / "fit.json")
                 for program in programs] for model in MODELS]
        row(f"Fit for shots, 16 {kind}", [[each.result["seconds"] for each in pair] for pair in runs], "s",
            "0.5 or less", lambda ratio: ratio <= 0.5)
        row("The whole command", [[each.seconds for each in pair] for pair in runs], "s")
        mean_row("Mean agreement", [[each.result["agreement"] for each in pair] for pair in runs], True)


def comparing(programs: list[str], data: Path) -> None:
    runs = [[run(program, "compare", data / "models" / "props" / f"{prop}.obj", "--format", "json")
             for program in programs] for prop in PROPS]
    row("Compare on a prop, CPU time", [[each.cpu_seconds for each in pair] for pair in runs], "s", "0.25 or less",
        lambda ratio: ratio <= 0.25)

    def agreement(each: Run) -> float:
        best: dict[str, float] = {}
        for collider in each.result["colliders"]:
            best[collider["kind"]] = max(best.get(collider["kind"], 0), collider["agreement"])
        return statistics.mean(best.values())

    mean_row("Mean of each kind's best agreement", [[agreement(each) for each in pair] for pair in runs], False)


def measuring(programs: list[str], data: Path) -> None:
    koala = data / "models" / "koala.obj"
    points = [",".join(line.split()[1:4]) for line in koala.read_text().splitlines() if line.startswith("v ")]
    medians, tails = [], []
    for seed in range(5):
        chooser = random.Random(seed)
        times = []
        for _ in range(PATHS_A_RUN):
            ends = [f"--{end}={chooser.choice(points)}" for end in ("from", "to")]
            ours, theirs = (run(program, "measure", koala, *ends).result for program in programs)
            if abs(ours["length"] - theirs["length"]) > 1e-9 * theirs["length"]:
                sys.exit(f"the lengths differ for {ends}: {ours['length']} and {theirs['length']}")
            times.append((ours["ms"], theirs["ms"]))
        columns = [sorted(pair[i] for pair in times) for i in (0, 1)]
        medians.append([statistics.median(column) for column in columns])
        tails.append([statistics.quantiles(column, n=20, method="inclusive")[-1] for column in columns])
    row("Exact path on the koala, 95th percentile", tails, "ms", "0.33 or less", lambda ratio: ratio <= 1 / 3)
    row("Its median", medians, "ms")


def drawing(programs: list[str], workloads: Path) -> None:
    rates = [[run(program, scene, "--size", "1280x720", "--frames", 60).result["fps"] for program in programs]
             for scene in sorted(workloads.glob("*/crowd.json"))]
    row("`crowd` in the window", rates, "frames a second", "2 or more", lambda ratio: ratio >= 2)


def main(hitlab: str, released: str, data: str, workloads: str) -> None:
    programs = [hitlab, released]
    print("\n## released\n\n| Work | Today | Released | Ratio | Target | Met |\n|---|--:|--:|--:|---|---|")
    fitting(programs, Path(data), Path(workloads))
    comparing(programs, Path(data))
    measuring(programs, Path(data))
    drawing(programs, Path(workloads))


if __name__ == "__main__":
    main(*sys.argv[1:])
