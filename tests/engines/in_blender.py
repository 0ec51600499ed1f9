"""Run by Blender: imports each file after "--", and prints a line of JSON about its objects, in our axes."""
import json
import math
import sys

import bmesh
import bpy
import numpy

numpy.bool = bool  # Blender 3.4's glTF importer predates the NumPy that Debian pairs it with.


def describe(item):
    about = {"parent": item.parent and item.parent.name, "part": item.get("part")}
    if item.type == "MESH":
        mesh = item.data
        mesh.calc_normals_split()
        surface = bmesh.new()
        surface.from_mesh(mesh)
        points = [item.matrix_world @ vertex.co for vertex in mesh.vertices]
        about.update(mesh=mesh.name, points=[[p.x, p.z, -p.y] for p in points],
                     creases=sum(edge.calc_face_angle(0) > math.acos(0.8) for edge in surface.edges),
                     sharp=sum(edge.use_edge_sharp for edge in mesh.edges),
                     normals=len({tuple(round(x, 3) for x in loop.normal) for loop in mesh.loops}),
                     materials=[slot.name for slot in item.material_slots],
                     uvs=[list(each.uv) for layer in mesh.uv_layers for each in layer.data], invalid=mesh.validate())
    return about


for path in sys.argv[sys.argv.index("--") + 1:]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    (bpy.ops.import_scene.fbx if path.endswith(".fbx") else bpy.ops.import_scene.gltf)(filepath=path)
    bpy.context.view_layer.update()
    print("read", json.dumps({"objects": {item.name: describe(item) for item in bpy.context.scene.objects},
                              "images": [list(image.size) for image in bpy.data.images]}))
