"""The benchmark `balls`: how far a RigidBody3D under Jolt ends from hitlab's ball. scripts/bench runs it.

usage: balls.py [SCENE.tscn...], with the variables GODOT, HITLAB and HITLAB_DATA. Each scene's project is copied.
"""
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "godot"))
from godot import DATA, HITLAB, Project
from rigid_ball import compare_balls, random_throws

THROWS = 200


def row(project, scene):
    project.use("Jolt Physics")
    project.run("--import")
    # The throws start at the player's eyes, and along the longest lines of fire.
    sight = json.loads(subprocess.check_output([HITLAB, "sight", project.folder / scene, "--exposure"]))
    starts = [sight["eyes"]] + [[a + (b - a) * share for a, b in zip(line["from"], line["to"])] for line in sight["exposure"]["longest"] for share in (0, 0.3)]
    errors = compare_balls(project, scene, list(random_throws(starts, THROWS)))
    print(f"| {Path(scene).stem} | {statistics.mean(error <= 0.01 for error in errors.first_contacts):.1%} | "
          f"{statistics.mean(share <= 0.05 for share in errors.shares):.1%} | {1000 * statistics.median(errors.ends):.1f} mm |", flush=True)


def main():
    print("| Level | First contact within 1 cm | Ends within 5% of its way | Median at the end |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("zdm2", "dungeon"):
            project = Project(Path(scratch) / name)
            model = project.write(f"{name}.glb", DATA / "models/levels" / f"{name}.glb")
            subprocess.run([HITLAB, "export", model, "--split", "--to", "godot", "-o", model.with_suffix(".tscn")], check=True, capture_output=True)
            row(project, f"{name}.tscn")
        for index, scene in enumerate(Path(argument).resolve() for argument in sys.argv[1:]):
            root = next(folder for folder in scene.parents if (folder / "project.godot").exists())
            row(Project(Path(scratch) / str(index), root), str(scene.relative_to(root)))


main()
