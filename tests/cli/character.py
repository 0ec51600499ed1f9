"""Reads, changes and poses a GLB by the specification, apart from hitlab."""
import json
import random
import struct

from command import MODELS
from exported import IDENTITY, ExportTest, box_part, matrix_of, moved, rod_part, times

FIGURE = MODELS / "figure.glb"
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
CODES = {5121: "B", 5123: "H", 5125: "I", 5126: "f"}


def inverse(matrix):
    def minor(i, j):
        return matrix[(i + 1) % 3][(j + 1) % 3] * matrix[(i + 2) % 3][(j + 2) % 3] - matrix[(i + 1) % 3][(j + 2) % 3] * matrix[(i + 2) % 3][(j + 1) % 3]

    determinant = sum(matrix[0][j] * minor(0, j) for j in range(3))
    rows = [[minor(j, i) / determinant for j in range(3)] for i in range(3)]
    return [row + [-sum(a * above[3] for a, above in zip(row, matrix))] for row in rows]


class Glb:
    def __init__(self, path):
        data = path.read_bytes()
        length = struct.unpack_from("<I", data, 12)[0]
        self.json, self.binary = json.loads(data[20:20 + length]), data[28 + length:]
        self.nodes = self.json["nodes"]

    def save(self, path):
        self.json["buffers"][0]["byteLength"] = len(self.binary)
        text = json.dumps(self.json).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.binary), b"BIN") + self.binary
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
        return path

    def read(self, index):
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        item = struct.Struct(f"<{WIDTHS[accessor['type']]}{CODES[accessor['componentType']]}")
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        return [list(item.unpack_from(self.binary, start + i * view.get("byteStride", item.size))) for i in range(accessor["count"])]

    def add(self, rows):
        data = b"".join(struct.pack(f"<{len(row)}f", *row) for row in rows)
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)})
        self.json["accessors"].append({"bufferView": len(self.json["bufferViews"]) - 1, "componentType": 5126, "count": len(rows),
                                       "type": {width: name for name, width in WIDTHS.items()}[len(rows[0])]})
        self.binary += data
        return len(self.json["accessors"]) - 1

    def node(self, name):
        return next(index for index, node in enumerate(self.nodes) if node.get("name") == name)

    def places(self, clip=None, seconds=0):
        """Of every node in the scene, at the key that is nearest to a time."""
        nodes = [dict(node) for node in self.nodes]
        for animation in (each for each in self.json["animations"] if clip and each["name"].split("|")[-1] == clip):
            for channel in animation["channels"]:
                sampler = animation["samplers"][channel["sampler"]]
                keys = zip(self.read(sampler["input"]), self.read(sampler["output"]))
                nodes[channel["target"]["node"]][channel["target"]["path"]] = min(keys, key=lambda key: abs(key[0][0] - seconds))[1]
        places, waiting = {}, [(index, IDENTITY) for index in self.json["scenes"][0]["nodes"]]
        while waiting:
            index, above = waiting.pop()
            node = nodes[index]
            places[index] = times(above, matrix_of(node.get("translation", [0, 0, 0]), node.get("rotation", [0, 0, 0, 1]), node.get("scale", [1, 1, 1])))
            waiting += [(child, places[index]) for child in node.get("children", [])]
        return places

    def skinned_points(self, clip, seconds):
        places, points = self.places(clip, seconds), []
        for node in (each for each in self.nodes if "skin" in each):
            skin = self.json["skins"][node["skin"]]
            bones = [times(places[joint], [bind[row::4] for row in range(3)]) for joint, bind in zip(skin["joints"], self.read(skin["inverseBindMatrices"]))]
            for primitive in self.json["meshes"][node["mesh"]]["primitives"]:
                for point, joints, weights in zip(*(self.read(primitive["attributes"][name]) for name in ("POSITION", "JOINTS_0", "WEIGHTS_0"))):
                    points.append([sum(axis) for axis in zip(*([weight * x for x in moved(bones[joint], point)] for joint, weight in zip(joints, weights)))])
        return points


def part_under(matrix, part):
    """A part of a collider file, moved."""
    if part["type"] == "box":
        return box_part(times(matrix, matrix_of(part["center"], part["rotation"], [1, 1, 1])), part["size"])
    ends = [part.get(end, part.get("center")) for end in "ab"]
    return {**rod_part(matrix, part["radius"]), "a": moved(matrix, ends[0]), "b": moved(matrix, ends[1])}


def as_rays(points):
    return "".join(f"{x},{y},{z},1,0,0\n" for x, y, z in points)


def rays_at_figure(count=600):
    generator = random.Random(3)
    ends = ([generator.uniform(-0.3, 0.3), generator.uniform(0, 1.7), generator.uniform(-0.3, 0.3)] for _ in range(count))
    starts = ([generator.choice((-3, 3)), generator.uniform(0, 3), generator.uniform(-3, 3)] for _ in range(count))
    return "\n".join(",".join(map(repr, start + [b - a for a, b in zip(start, end)])) for start, end in zip(starts, ends))


# One of each type, on bones that the clips move in different ways.
HITBOXES = {"parts": [
    {"type": "sphere", "name": "head", "bone": "head", "center": [0, 1.69, 0.01], "radius": 0.11},
    {"type": "box", "name": "ribs", "bone": "chest", "center": [0, 1.33, 0], "size": [0.36, 0.3, 0.22], "rotation": [0.1, 0.1, 0.7, 0.7]},
    {"type": "capsule", "name": "shin.L", "bone": "shin.L", "a": [0.095, 0.48, 0], "b": [0.1, 0.12, 0], "radius": 0.06},
    {"type": "capsule", "name": "forearm.R", "bone": "forearm.R", "a": [-0.48, 1.43, 0], "b": [-0.8, 1.43, 0], "radius": 0.05},
    {"type": "sphere", "name": "knob", "bone": "staff", "center": [-0.815, 1.4, 0.55], "radius": 0.1},
    {"type": "box", "name": "plinth", "center": [0, 0, 0], "size": [0.4, 0.1, 0.4], "rotation": [0, 0, 0, 1]}]}


class CharacterTest(ExportTest):
    def setUp(self):
        super().setUp()
        self.hitboxes = self.write("hitboxes.json", HITBOXES)

    def shots(self, *arguments):
        return [float(hit["distance"]) for hit in self.rows("cast", *arguments, "--rays", "-", stdin=rays_at_figure())]

    def assert_hit_as_in_pose(self, parts, model, clip, seconds, tolerance=1e-4):
        posed = self.shots(model, "--collider-file", self.hitboxes, "--clip", clip, "--at", seconds)
        self.assertGreater(len(posed), 100)
        self.assert_close(self.shots(self.scene({"model": "cube", "collider": {"parts": parts}})), posed, tolerance)

    def farthest_from_skin(self, points, model, clip, seconds):
        hits = self.rows("cast", model, "--rays", "-", "--closest", "--collider", "mesh", "--clip", clip, "--at", seconds, stdin=as_rays(points))
        self.assertEqual(len(hits), len(points))
        return max(float(hit["distance"]) for hit in hits)
