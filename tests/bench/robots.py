"""The benchmark `robots`: real robots' own collision geometry beside ours. scripts/bench runs it.

usage: robots.py HITLAB DATA
"""
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

POSER = Path(__file__).resolve().parents[1] / "engines/pose_robot.c"
PANDA_READY = ["panda_joint2=-0.785", "panda_joint4=-2.356", "panda_joint6=1.571", "panda_joint7=0.785",
               "panda_finger_joint1=0.02", "panda_finger_joint2=0.02"]
HAND_OPEN = ["joint_12.0=0.263"]


def output_of(*command: str | Path) -> Any:
    return json.loads(subprocess.run(command, check=True, capture_output=True, text=True).stdout)


def measure(hitlab: str, scratch: Path, robot: Path, pose: list[str], *options: str) -> Any:
    """Returns the report of `hitlab robot`, with MuJoCo's time for one step."""
    report = output_of(hitlab, "robot", robot, "-o", scratch / "robot.xml", *options)
    return report | {"step_us": output_of(scratch / "pose_robot", scratch / "robot.xml", *pose)["step_us"]}


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |")


def print_table(reports: dict[str, Any], with_links: bool) -> None:
    print_row("", *reports)
    print("|---" + "|--:" * len(reports) + "|")
    columns = [[link for link in report["links"] if link["parts"] > 0] for report in reports.values()]
    for links in zip(*columns, strict=True) if with_links else []:
        print_row(links[0]["name"], *(f"{link['parts']} / {1000 * link['gap']:.1f}" for link in links))
    print_row("All links", *(f"{sum(link['parts'] for link in links)} / {1000 * max(link['gap'] for link in links):.1f}"
                             for links in columns))
    print_row("Wrong verdicts", *(f"{report['self_collision']['disagreement']:.1%}" for report in reports.values()))
    print_row("A step in MuJoCo", *(f"{report['step_us']:.0f} µs" for report in reports.values()))
    print_row("The command", *(f"{report['seconds']:.1f} s" for report in reports.values()))


def main(hitlab: str, data: str) -> None:
    robots = Path(data) / "models/robots/example-robot-data/robots"
    panda = robots / "panda_description/urdf/panda.urdf"
    hand = robots / "allegro_hand_description/urdf/allegro_right_hand.urdf"
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        subprocess.run(["cc", "-O2", POSER, "-lmujoco", "-o", scratch / "pose_robot"], check=True)
        print("\n## robots\n")
        print_table({"`panda.urdf`": measure(hitlab, scratch, panda, PANDA_READY, "--keep"),
                     "`panda_collision.urdf`": measure(hitlab, scratch, panda.with_stem("panda_collision"), PANDA_READY, "--keep"),
                     "Fitted": measure(hitlab, scratch, panda, PANDA_READY),
                     "`--parts 3`": measure(hitlab, scratch, panda, PANDA_READY, "--parts", "3"),
                     "`--shapes sphere`": measure(hitlab, scratch, panda, PANDA_READY, "--shapes", "sphere")}, True)
        print()
        print_table({"The Allegro hand's own": measure(hitlab, scratch, hand, HAND_OPEN, "--keep"),
                     "Fitted": measure(hitlab, scratch, hand, HAND_OPEN)}, False)


if __name__ == "__main__":
    main(*sys.argv[1:])
