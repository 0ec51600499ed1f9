"""The benchmark `godot`: opening a large scene beside Godot's own loading, and the add-on's cost. scripts/bench runs it.

usage: godot_scenes.py HITLAB DATA, with the variable GODOT
"""
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SHAPES = 5000
LOAD = """extends SceneTree
func _initialize() -> void:
\troot.add_child((load("res://level.tscn") as PackedScene).instantiate())
\tquit()
"""


def run(*command: str | Path) -> tuple[float, str]:
    start = time.perf_counter()
    done = subprocess.run(command, check=True, input="0,9,0,0,-1,0\n", capture_output=True, text=True)
    return time.perf_counter() - start, done.stdout


def level_text() -> str:
    """Each body has its own box, sphere, capsule or hull, and shows one of two meshes."""
    generator = random.Random(1)
    resources = ['[sub_resource type="BoxMesh" id="m0"]', '[sub_resource type="CylinderMesh" id="m1"]']
    nodes = ['[node name="Level" type="Node3D"]']
    for index in range(SHAPES):
        size = generator.uniform(0.2, 0.9)
        points = ", ".join(f"{generator.uniform(-1, 1):.4f}" for _ in range(36))
        kind, values = (("Box", f"size = Vector3({size}, 1, 2)"), ("Sphere", f"radius = {size}"), ("Capsule", f"radius = {size}"),
                        ("ConvexPolygon", f"points = PackedVector3Array({points})"))[index % 4]
        resources.append(f'[sub_resource type="{kind}Shape3D" id="s{index}"]\n{values}')
        nodes += [f'[node name="B{index}" type="StaticBody3D" parent="."]\nposition = Vector3({index % 70 * 3}, 0, {index // 70 * 3})',
                  f'[node name="Shape" type="CollisionShape3D" parent="B{index}"]\nshape = SubResource("s{index}")',
                  f'[node name="Mesh" type="MeshInstance3D" parent="B{index}"]\nmesh = SubResource("m{index % 2}")']
    return "\n\n".join(["[gd_scene format=3]", *resources, *nodes]) + "\n"


def measure_opening(hitlab: str, godot: str, project: Path) -> None:
    project.mkdir()
    (project / "load.gd").write_text(LOAD)
    print(f"| A scene of {SHAPES:,} shapes | Godot loads it | hitlab opens it | Ratio | Again |\n|---|---|---|---|---|")
    for engine in ("GodotPhysics3D", "Jolt Physics"):
        (project / "project.godot").write_text(f'config_version=5\n[physics]\n3d/physics_engine="{engine}"\n')
        times = []
        for _ in range(5):
            (project / "level.tscn").write_text(level_text())
            shutil.rmtree(Path(os.environ["XDG_CACHE_HOME"]) / "hitlab", ignore_errors=True)
            theirs = run(godot, "--headless", "--path", project, "--script", "load.gd")[0]
            times.append([theirs, *(run(hitlab, "cast", project / "level.tscn", "--rays", "-")[0] for _ in range(2))])
        theirs, first, again = (statistics.median(row[column] for row in times) for column in range(3))
        print(f"| {engine} | {theirs:.2f} s | {first:.2f} s | {first / theirs:.2f} | {again:.2f} s |")


def measure_addon(hitlab: str, godot: str, kit: Path, project: Path) -> None:
    shutil.copytree(kit, project, copy_function=shutil.copyfile)
    run("chmod", "-R", "u+w", project)
    run(hitlab, "addon", project)
    for options in project.rglob("*.glb.import"):
        options.write_text(options.read_text() + 'hitlab/collider="contact"\n')
    run(godot, "--headless", "--path", project, "--import")
    shutil.rmtree(project / ".godot/imported")
    log = run(godot, "--headless", "--path", project, "--import", "--verbose")[1]
    costs = [float(cost) for cost in re.findall(r"hitlab: .* took (\S+) ms", log)]
    print(f"| {kit.name} | {len(costs)} | {statistics.median(costs):.1f} ms | {max(costs):.1f} ms |")


def main() -> None:
    hitlab, godot = sys.argv[1], os.environ["GODOT"]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update({f"XDG_{kind}_HOME": f"{scratch}/{kind}" for kind in ("CACHE", "CONFIG", "DATA")})
        measure_opening(hitlab, godot, Path(scratch) / "large")
        print("\n| The add-on, on unchanged models | Models | Median | Slowest |\n|---|---|---|---|")
        for name in ("platformer", "racing"):
            measure_addon(hitlab, godot, Path(sys.argv[2]) / "models/godot" / name, Path(scratch) / name)


main()
