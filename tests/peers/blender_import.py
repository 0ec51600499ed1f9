"""Runs inside Blender. Writes the bounds and the area of each model, as Blender shows it when nothing plays."""
import json
import os
import subprocess
import sys
from pathlib import Path

import bpy
import numpy

numpy.bool = bool  # Blender 3.4's glTF importer uses this alias, which NumPy has dropped.
from io_scene_gltf2.blender.imp.gltf2_blender_scene import BlenderScene

BlenderScene.create_animations = staticmethod(lambda gltf: None)  # It would start the first clip.

SCRATCH = Path(sys.argv[-1])
IMPORTERS = {".glb": bpy.ops.import_scene.gltf, ".gltf": bpy.ops.import_scene.gltf,
             ".fbx": lambda filepath: bpy.ops.import_scene.fbx(filepath=filepath, use_anim=False),
             ".dae": bpy.ops.wm.collada_import, ".stl": bpy.ops.import_mesh.stl, ".ply": bpy.ops.import_mesh.ply}


def load(path):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    IMPORTERS[path.suffix.lower()](filepath=str(path))


def figures(is_turned=True):
    """Blender has Z up. It rotates a model to match, unless the format has no up axis."""
    triangles = []
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        if instance.object.type != "MESH":
            continue
        mesh = instance.object.to_mesh()
        mesh.calc_loop_triangles()
        matrix = numpy.array(instance.matrix_world)
        points = numpy.array([vertex.co for vertex in mesh.vertices]).reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]
        triangles.append(points[numpy.array([triangle.vertices for triangle in mesh.loop_triangles], dtype=int).reshape(-1, 3)])
    corners = numpy.concatenate(triangles)
    if is_turned:
        corners = corners[..., [0, 2, 1]] * [1, 1, -1]
    area = numpy.linalg.norm(numpy.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1).sum() / 2
    return {"min": corners.min((0, 1)).tolist(), "max": corners.max((0, 1)).tolist(), "area": float(area)}


def files_in(folder):
    # Blender crashes on the file whose nodes form a cycle.
    return sorted(path for path in folder.rglob("*") if path.suffix.lower() in IMPORTERS and "Recursive" not in path.name)


def imported(path):
    try:
        load(path)
        return figures(path.suffix.lower() not in (".stl", ".ply"))
    except Exception:
        return None


def written_anew(path):
    """Exports a posed character with a shape key to other formats, and records what Blender showed."""
    load(path)
    for thing in bpy.data.objects:
        if thing.type == "ARMATURE":
            for bone in thing.pose.bones:
                bone.rotation_quaternion = (1, 0.1, 0.05, -0.1)
                bone.rotation_quaternion.normalize()
        if thing.type == "MESH":
            thing.shape_key_add(name="Basis")
            key = thing.shape_key_add(name="Stout")
            for point in key.data:
                point.co *= 1.3
            key.value = 1 / 3
    shown = figures()
    fbx = SCRATCH / f"{path.stem}_posed.fbx"
    bpy.ops.export_scene.fbx(filepath=str(fbx), bake_anim=False, use_mesh_modifiers=False)
    yield fbx, shown
    load(path)
    shown = figures()
    dae = SCRATCH / f"{path.stem}.dae"
    bpy.ops.wm.collada_export(filepath=str(dae), include_animations=False)
    yield dae, shown
    packed = SCRATCH / f"{path.stem}_meshopt.glb"
    subprocess.run(["gltfpack", "-cc", "-vp", "16", "-i", path, "-o", packed], check=True)
    yield packed, shown


rows = []
for kind in ("Collada", "FBX", "glTF", "glTF2", "PLY", "STL"):
    rows += [("assimp-testmodels", str(path), imported(path)) for path in files_in(Path("/usr/share/assimp/models") / kind)]
if data := os.environ.get("HITLAB_DATA"):
    for kind in ("characters", "levels"):
        rows += [(kind, str(path), imported(path)) for path in files_in(Path(data) / "models" / kind)]
    for path in files_in(Path(data) / "models" / "characters"):
        rows += [("characters, written anew", str(copy), shown) for copy, shown in written_anew(path)]
(SCRATCH / "figures.json").write_text(json.dumps(rows))
