"""The benchmark `balls`: how far a RigidBody3D ends from hitlab's ball. scripts/bench runs it.

usage: balls.py [SCENE.tscn...], with the variables GODOT, HITLAB and HITLAB_DATA. Each scene's project is copied.
"""
import json
import math
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "godot"))
from godot import DATA, ENGINES, HITLAB, Project  # type: ignore[import]
from rigid_ball import SECONDS, compare_balls, options_of, random_throws, way_of  # type: ignore[import]

THROWS, PREVIEWS = 200, 50


def rows(project: Project, scene: str) -> None:
    project.run("--import")
    # The throws start at the player's eyes, and along the longest lines of fire.
    sight = json.loads(subprocess.check_output([HITLAB, "sight", project.folder / scene, "--exposure"]))
    starts = [sight["eyes"]] + [[a + (b - a) * share for a, b in zip(line["from"], line["to"])] for line in sight["exposure"]["longest"] for share in (0, 0.3)]
    throws = list(random_throws(starts, THROWS))
    for engine in reversed(ENGINES):
        project.use(engine)
        errors = compare_balls(project, scene, throws)
        flights = errors.flights[:PREVIEWS]
        for index, throw in enumerate(throws[:PREVIEWS]):
            subprocess.run([HITLAB, "throw", project.folder / scene, *options_of(throw), f"--fuse={SECONDS}", "--script", project.folder / f"{index}.gd"],
                           check=True, capture_output=True)
        previews = project.run_script("preview.gd", f"res://{scene}", *(f"{index}.gd" for index in range(PREVIEWS)))
        follows = [math.dist(points[-1], flight["end"]) <= 0.05 * way_of(flight) for points, flight in zip(previews, flights, strict=True)]
        print(f"| {Path(scene).stem} | {engine} | {statistics.mean(error <= 0.01 for error in errors.first_contacts):.1%} | "
              f"{statistics.mean(share <= 0.05 for share in errors.shares):.1%} | {1000 * statistics.median(errors.ends):.1f} mm | "
              f"{statistics.mean(follows):.0%} |", flush=True)


def main() -> None:
    print("| Level | Engine | First contact within 1 cm | Ends within 5% of its way | Median at the end | The preview within 5% |\n|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("zdm2", "dungeon"):
            project = Project(Path(scratch) / name)
            model = project.write(f"{name}.glb", DATA / "models/levels" / f"{name}.glb")
            subprocess.run([HITLAB, "export", model, "--split", "--to", "godot", "-o", model.with_suffix(".tscn")], check=True, capture_output=True)
            rows(project, f"{name}.tscn")
        for index, scene in enumerate(Path(argument).resolve() for argument in sys.argv[1:]):
            root = next(folder for folder in scene.parents if (folder / "project.godot").exists())
            rows(Project(Path(scratch) / str(index), root), str(scene.relative_to(root)))


main()
