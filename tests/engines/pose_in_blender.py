"""Run by Blender with a JSON request after "--": poses a character in its clips, and writes the positions of its vertices and hitboxes, in our axes.

The request has `model`, `out`, and `times` as shares of each clip. With `fbx`, the model is first written to that file
and read back. Blender's importer does not read keys as glTF defines them, which `keys` makes up for: it blends the
components of a LINEAR rotation, where glTF turns at an even rate, and it drops the tangents of a CUBICSPLINE.
"""
import json
import sys

import bpy
import numpy
from mathutils import Quaternion, Vector

numpy.bool = bool  # Blender 3.4's glTF importer predates the NumPy that Debian pairs it with.
FPS = 30
request = json.loads(sys.argv[sys.argv.index("--") + 1])


def load(path):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = FPS
    bpy.ops.import_scene.fbx(filepath=path, anim_offset=0) if path.endswith(".fbx") else bpy.ops.import_scene.gltf(filepath=path)
    armature = next(item for item in bpy.context.scene.objects if item.type == "ARMATURE")
    armature.animation_data.use_nla = False
    return armature


def set_catmull_rom_tangents(action):
    """Gives the keys the tangents that the test wrote into the file."""
    for curve in action.fcurves:
        points = [key.co.copy() for key in curve.keyframe_points]
        for i, key in enumerate(curve.keyframe_points):
            before, after = points[max(i - 1, 0)], points[min(i + 1, len(points) - 1)]
            tangent = (after - before) / (after.x - before.x or 1)
            key.handle_left_type = key.handle_right_type = "FREE"
            key.handle_left, key.handle_right = key.co - tangent * (key.co.x - before.x) / 3, key.co + tangent * (after.x - key.co.x) / 3


def key_by_slerp(action, frame):
    for path in {curve.data_path for curve in action.fcurves if curve.data_path.endswith("quaternion")}:
        curves = [action.fcurves.find(path, index=i) for i in range(4)]
        frames = [key.co.x for key in curves[0].keyframe_points]
        for start, end in zip(frames, frames[1:]):
            if start + 0.02 < frame < end - 0.02:
                a, b = (Quaternion([curve.evaluate(at) for curve in curves]).normalized() for at in (start, end))
                for curve, value in zip(curves, a.slerp(b, (frame - start) / (end - start))):
                    curve.keyframe_points.insert(frame, value).interpolation = "LINEAR"


def ours(point):
    return [point.x, point.z, -point.y]


def pose(armature, action, frame):
    if request.get("keys") == "LINEAR":
        key_by_slerp(action, frame)
    # A bone that this clip does not move would stay as the last one left it.
    for bone in armature.pose.bones:
        bone.matrix_basis.identity()
    armature.animation_data.action = action
    bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
    shown = [item.evaluated_get(bpy.context.evaluated_depsgraph_get()) for item in bpy.context.scene.objects]
    # The ends of each hitbox's axes as glTF has them, and its origin.
    ends = [Vector(end) for end in ((1, 0, 0), (0, 0, 1), (0, -1, 0), (0, 0, 0))]
    return {"action": action.name, "seconds": frame / FPS,
            "points": [ours(item.matrix_world @ vertex.co) for item in shown if item.type == "MESH" for vertex in item.data.vertices],
            "hitboxes": {item["hitlab_hitbox"]: [ours(item.matrix_world @ end) for end in ends] for item in shown if "hitlab_hitbox" in item}}


figure = load(request["model"])
if "fbx" in request:
    bpy.ops.export_scene.fbx(filepath=request["fbx"], add_leaf_bones=False, bake_anim_use_nla_strips=False, bake_anim_simplify_factor=0)
    figure = load(request["fbx"])
poses = []
for each in (each for each in bpy.data.actions if any(curve.data_path.startswith("pose") for curve in each.fcurves)):
    if request.get("keys") == "CUBICSPLINE":
        set_catmull_rom_tangents(each)
    frames = [share * each.frame_range[1] for share in request["times"]]
    poses += [pose(figure, each, frame if "keys" in request else round(frame)) for frame in frames]
with open(request["out"], "w") as file:
    json.dump(poses, file)
