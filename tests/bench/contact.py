"""The benchmark `contact`: fits for contact beside CoACD and Godot's own convex decomposition. scripts/bench runs it.

usage: contact.py HITLAB DATA, with the variables GODOT and COACD_PREFIX
CoACD is slow, so with the variable EVERY=N the comparison takes only every Nth model.
"""
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

# Each reads the mesh collider in.json, and writes its hulls and its time to out.json.
COACD = """import json, time, coacd, numpy
mesh = json.load(open("in.json"))["parts"][0]
coacd.set_log_level("error")
start = time.perf_counter()
hulls = coacd.run_coacd(coacd.Mesh(numpy.array(mesh["vertices"], float), numpy.array(mesh["triangles"])))
json.dump({"seconds": time.perf_counter() - start, "hulls": [vertices.tolist() for vertices, _ in hulls]}, open("out.json", "w"))
"""
# The settings are those of the editor's Create Collision Shape > Multiple Convex.
GODOT = """extends SceneTree
func _initialize() -> void:
\tvar part: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://in.json"))["parts"][0]
\tvar tool := SurfaceTool.new()
\ttool.begin(Mesh.PRIMITIVE_TRIANGLES)
\tfor triangle: Array in part["triangles"]:
\t\tfor corner: int in [0, 2, 1]:
\t\t\tvar vertex: Array = part["vertices"][int(triangle[corner])]
\t\t\ttool.add_vertex(Vector3(vertex[0], vertex[1], vertex[2]))
\tvar node := MeshInstance3D.new()
\tnode.mesh = tool.commit()
\tvar settings := MeshConvexDecompositionSettings.new()
\tsettings.max_convex_hulls = 32
\tsettings.max_concavity = 0.001
\tvar start := Time.get_ticks_usec()
\tnode.create_multiple_convex_collisions(settings)
\tvar result := {"seconds": (Time.get_ticks_usec() - start) / 1e6, "hulls": []}
\tfor shape: CollisionShape3D in node.find_children("*", "CollisionShape3D", true, false):
\t\tresult["hulls"].append(Array(shape.shape.points).map(func(p: Vector3) -> Array: return [p.x, p.y, p.z]))
\tFileAccess.open("res://out.json", FileAccess.WRITE).store_string(JSON.stringify(result))
\tnode.free()
\tquit()
"""


def figures_of(*command: str | Path) -> Any:
    return json.loads(subprocess.run(command, check=False, capture_output=True, text=True).stdout)


def by_peer(hitlab: str, scratch: Path, model: Path, command: list[str | Path]) -> Any:
    figures_of(hitlab, "fit", model, "--kind", "mesh", "-o", scratch / "in.json")
    subprocess.run(command, cwd=scratch, check=True, capture_output=True, env={**os.environ, "CONDA_PREFIX": os.environ["COACD_PREFIX"]})
    result = json.loads((scratch / "out.json").read_text())
    parts = [{"type": "hull", "vertices": vertices} for vertices in result["hulls"]]
    (scratch / "peer.json").write_text(json.dumps({"format": "hitlab-collider", "version": 1, "parts": parts}))
    return figures_of(hitlab, "score", model, scratch / "peer.json") | {"seconds": result["seconds"]}


def print_row(name: str, fits: list[Any]) -> None:
    seconds = [fit["seconds"] for fit in fits]
    shares = [f"{sum(fit[check] is True for fit in fits)} of {sum(fit[check] is not None for fit in fits)}" for check in ("passes", "floors", "tiles")]
    print(f"| {name} | {' | '.join(shares)} | {statistics.mean(fit['parts'] for fit in fits):.2f} | "
          f"{statistics.median(fit['gap'] / fit['max_gap'] for fit in fits):.2f} | {statistics.median(seconds):.2f} | {max(seconds):.2f} |", flush=True)


def main(hitlab: str, data: Path) -> None:
    props = sorted((data / "models/props").glob("*.obj"))
    models = props + sorted((data / "models/godot").glob("*/models/*.glb"))
    print("| Models | Pass | Floors | Tiles | Mean parts | Median gap / allowed | Median seconds | Slowest |\n|---" + "|--:" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)

        def fit(model: Path, *options: str) -> Any:
            return figures_of(hitlab, "fit", model, *options, "-o", scratch / "ours.json")

        ours = [fit(model) for model in models]
        print_row(f"{len(props)} props", ours[:len(props)])
        print_row(f"All {len(models)}", ours)
        print_row("A doorway at 2 mm", [fit(data / "cases/shapes/doorway_mm.obj", "--unit", "mm", "--max-gap", "2mm")])
        print_row("A wide bowl at 2 mm", [fit(data / "cases/shapes/wide_bowl.stl", "--up", "z", "--max-gap", "2mm", "--parts", "128")])

        every = int(os.environ.get("EVERY", "1"))
        (scratch / "project.godot").write_text("config_version=5\n")
        (scratch / "decompose.gd").write_text(GODOT)
        peers: dict[str, list[str | Path]] = {"Godot": [os.environ["GODOT"], "--headless", "--script", "decompose.gd"],
                                              "CoACD": [Path(os.environ["COACD_PREFIX"]) / "bin/python", "-c", COACD]}
        print_row(f"{len(models[::every])} by hitlab", ours[::every])
        for name, command in peers.items():
            print_row(f"{len(models[::every])} by {name}", [by_peer(hitlab, scratch, model, command) for model in models[::every]])


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
