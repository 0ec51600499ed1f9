"""Reads exported levels back by their engines' rules, as colliders in the world."""
import base64
import json
import random
import re
import struct

from command import FIXTURES, CommandTest

LEVEL = FIXTURES / "level.json"
IDENTITY = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]


def times(a, b):
    return [[sum(row[k] * b[k][j] for k in range(3)) + (row[3] if j == 3 else 0) for j in range(4)] for row in a]


def moved(matrix, point):
    return [sum(a * b for a, b in zip(row, [*point, 1])) for row in matrix]


def matrix_of(position, rotation, scale):
    x, y, z, w = rotation
    turn = [[1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
            [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
            [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)]]
    return [[a * s for a, s in zip(row, scale)] + [p] for row, p in zip(turn, position)]


def triples(values):
    return [values[i:i + 3] for i in range(0, len(values), 3)]


def hull_part(matrix, points):
    return {"type": "hull", "vertices": [moved(matrix, point) for point in points]}


def box_part(matrix, size):
    return hull_part(matrix, [[s * (0.5 - (corner >> axis & 1)) for axis, s in enumerate(size)] for corner in range(8)])


def rod_part(matrix, radius, length=0, kind="capsule"):
    """Engines disagree on round shapes with a non-uniform scale, so an export must have none."""
    scales = [sum(row[j] ** 2 for row in matrix) ** 0.5 for j in range(3)]
    assert max(scales) - min(scales) < 1e-5, scales
    return {"type": kind, "a": moved(matrix, [0, -length / 2, 0]), "b": moved(matrix, [0, length / 2, 0]), "radius": radius * scales[0]}


def godot_sections(text):
    """Returns a dictionary for each section, with the attributes of its heading and its properties."""
    sections = []
    for heading, body in re.findall(r"^\[(.*)\]\n((?:[^\[\n].*\n)*)", text, re.MULTILINE):
        section = {"tag": heading.split()[0], **dict(line.split(" = ", 1) for line in body.splitlines())}
        section.update((key, json.loads(value)) for key, value in re.findall(r'(\w+)=(?:ExtResource\()?("(?:[^"\\]|\\.)*")', heading))
        sections.append(section)
    return sections


def godot_numbers(text):
    return [float(word) for word in text[text.index("(") + 1:-1].split(",")]


def godot_parts(text):
    sections = godot_sections(text)
    shapes = {f'SubResource("{each["id"]}")': each for each in sections if each["tag"] == "sub_resource"}
    places, parts = {".": IDENTITY}, []
    for node in (each for each in sections if "parent" in each):
        values = triples(godot_numbers(node.get("transform", "(1,0,0,0,1,0,0,0,1,0,0,0)")))
        path = f"{node['parent']}/{node['name']}".removeprefix("./")
        assert path not in places, path
        place = places[path] = times(places[node["parent"]], [row + [p] for row, p in zip(values, values[3])])
        if "shape" not in node:
            continue
        rod_part(place, 1)  # Godot allows no non-uniform scale on any shape.
        shape = shapes[node["shape"]]
        if shape["type"] == "BoxShape3D":
            parts.append(box_part(place, godot_numbers(shape["size"])))
        elif shape["type"] == "ConvexPolygonShape3D":
            parts.append(hull_part(place, triples(godot_numbers(shape["points"]))))
        else:
            radius = float(shape["radius"])
            parts.append(rod_part(place, radius, float(shape.get("height", 2 * radius)) - 2 * radius))
    return parts


def gltf_parts(gltf):
    data = base64.b64decode(gltf["buffers"][0]["uri"].split(",")[1])
    parts, waiting = [], [(index, IDENTITY) for index in gltf["scenes"][0]["nodes"]]
    while waiting:
        index, above = waiting.pop()
        node = gltf["nodes"][index]
        place = times(above, matrix_of(node["translation"], node["rotation"], node.get("scale", [1, 1, 1])))
        waiting += [(child, place) for child in node.get("children", [])]
        geometry = node.get("extensions", {}).get("KHR_physics_rigid_bodies", {}).get("collider", {}).get("geometry", {})
        if "mesh" in geometry:
            accessor = gltf["accessors"][gltf["meshes"][geometry["mesh"]]["primitives"][0]["attributes"]["POSITION"]]
            start = gltf["bufferViews"][accessor["bufferView"]]["byteOffset"]
            parts.append(hull_part(place, triples(struct.unpack_from(f"<{3 * accessor['count']}f", data, start))))
        elif "shape" in geometry:
            shape = gltf["extensions"]["KHR_implicit_shapes"]["shapes"][geometry["shape"]]
            sizes = shape[shape["type"]]
            parts.append(box_part(place, sizes["size"]) if "size" in sizes else
                         rod_part(place, sizes.get("radius") or sizes["radiusTop"], sizes.get("height", 0)))
    return parts


def rays_over_level(count=1500):
    generator = random.Random(2)
    ends = ([generator.uniform(-9, 9), generator.uniform(0, 3), generator.uniform(-9, 9)] for _ in range(count))
    rays = (([12 * generator.choice((-1, 1)), generator.uniform(4, 12), generator.uniform(-12, 12)], end) for end in ends)
    return "\n".join(",".join(map(repr, start + [b - a for a, b in zip(start, end)])) for start, end in rays)


class ExportTest(CommandTest):
    def export(self, source, target, name, *options):
        self.notes = self.run_hitlab("export", source, "--to", target, "-o", name, *options).stderr
        return self.folder / name

    def distances(self, target, *options):
        return [float(hit["distance"]) for hit in self.rows("cast", target, "--rays", "-", *options, stdin=rays_over_level())]

    def assert_hit_as_the_level(self, parts):
        again = self.scene({"model": "cube", "collider": {"parts": parts}})
        self.assert_close(self.distances(again), self.distances(LEVEL), 1e-3)
