"""The benchmark `robots`: real robots' own collision geometry beside ours. scripts/bench runs it, with MuJoCo 3.

usage: robots.py HITLAB [ROBOT...]
"""
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import mujoco  # type: ignore[import]
import numpy as np
from simulators import ALLEGRO, GO2, PANDA, SO101, UR5, on_a_floor

LINK_MESH = Path(__file__).resolve().parents[2] / "assets/robots/sample_arm/meshes/upper_arm.obj"


def report_of(hitlab: str, *arguments: str | Path) -> Any:
    return json.loads(subprocess.run([hitlab, "robot", *arguments], check=True, capture_output=True, text=True).stdout)


def step_ratio(theirs: Path, ours: Path) -> float:
    """Returns how many times as long our steps take, for a robot on a floor that moves each joint to and fro."""
    robots = [on_a_floor(path) for path in (theirs, ours)]
    starts, spent = [data.ctrl.copy() for _, data in robots], [0.0, 0.0]
    # The two take short turns, so that the machine's changes of speed affect both.
    for phase in np.linspace(0, 2 * np.pi, 40):
        for i, (model, data) in enumerate(robots):
            data.ctrl[:] = starts[i] + 0.3 * np.sin(np.arange(model.nu) + 1.0) * np.sin(phase)
            before = time.perf_counter()
            mujoco.mj_step(model, data, 50)
            spent[i] += time.perf_counter() - before
    return spent[1] / spent[0]


def has_legs(path: Path) -> bool:
    """Returns whether a robot would hang through the floor if its base were bolted to it."""
    return bool(on_a_floor(path)[1].xpos[:, 2].min() < -0.15)


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def compare(hitlab: str, scratch: Path, robot: Path) -> None:
    same = scratch / f"fitted{robot.suffix}"
    report_of(hitlab, robot, "--keep", "-o", scratch / "theirs.xml")
    free = ["--free"] if has_legs(scratch / "theirs.xml") else []
    theirs = report_of(hitlab, robot, "--keep", "-o", scratch / "theirs.xml", *free)
    seconds = report_of(hitlab, robot, "-o", same)["seconds"]
    ours = report_of(hitlab, robot, "-o", same, "--poses", "100000")
    report_of(hitlab, robot, "-o", scratch / "ours.xml", *free)
    step = np.median([step_ratio(scratch / "theirs.xml", scratch / "ours.xml") for _ in range(7)])

    def both(figure: Any) -> str:
        return f"{figure(theirs)} / {figure(ours)}"

    print_row(robot.stem, both(lambda report: sum(link["parts"] for link in report["links"])),
              both(lambda report: f"{1000 * max(link['uncovered'] for link in report['links'] if link['parts']):.1f}"),
              both(lambda report: f"{1000 * max(link['bulge'] for link in report['links'] if link['parts']):.0f}"),
              both(lambda report: f"{report['self_collision']['false_alarms']:.1%}"),
              both(lambda report: f"{report['self_collision']['missed']:.2%}"), f"{step:.2f}", f"{seconds:.1f} s")


def chain(links: int) -> str:
    """Returns a URDF of equal links, each bending up to 57 degrees across the one before."""
    text = f'<robot name="chain"><link name="0"><visual><geometry><mesh filename="{LINK_MESH}"/></geometry></visual></link>'
    for i in range(1, links):
        text += (f'<link name="{i}"><visual><geometry><mesh filename="{LINK_MESH}"/></geometry></visual></link>'
                 f'<joint name="{i}" type="revolute"><parent link="{i - 1}"/><child link="{i}"/><origin xyz="0 0 0.32" rpy="0 0 1.57"/>'
                 '<axis xyz="0 1 0"/><limit lower="-1" upper="1" effort="1" velocity="1"/></joint>')
    return text + "</robot>"


def main(hitlab: str, *more: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        print("\n## robots\n\nEach pair of figures is the makers' / ours.\n")
        print_row("Robot", "Parts", "Uncovered, mm", "Bulge, mm", "False alarms", "Missed", "A step, of theirs", "The command")
        print("|---" + "|--:" * 7 + "|")
        for robot in (PANDA, ALLEGRO, UR5, GO2, SO101, *map(Path, more)):
            compare(hitlab, scratch, robot)
        times = []
        for links in (10, 100):
            (scratch / "chain.urdf").write_text(chain(links))
            times.append(min(report_of(hitlab, scratch / "chain.urdf", "-o", scratch / "out.urdf")["seconds"] for _ in range(3)))
        print(f"\nA chain of 10 links takes {times[0]:.2f} s, and one of 100 takes {times[1]:.2f} s: {times[1] / times[0]:.0f} times as long.")


if __name__ == "__main__":
    main(*sys.argv[1:])
