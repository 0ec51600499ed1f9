#!/usr/bin/env python3
"""Writes assets/models/figure.glb: a rigged figure of 1.8 m that faces +Z, with a staff in its hand and three clips."""
import json
import math
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

Vec = tuple[float, float, float]
Quat = tuple[float, float, float, float]
Json = dict[str, object]
OUTPUT = Path(__file__).resolve().parent.parent / "assets" / "models" / "figure.glb"
COLOURS = {"skin": (0.75, 0.5, 0.36), "shirt": (0.08, 0.27, 0.42), "trousers": (0.16, 0.15, 0.14), "leather": (0.2, 0.09, 0.04),
           "visor": (0.02, 0.02, 0.03), "wood": (0.5, 0.3, 0.12)}

# Each joint with its parent and its place. The left side is +X, and gets a mirror image.
SPINE: dict[str, tuple[str, Vec]] = {"hips": ("", (0, 0.96, 0)), "spine": ("hips", (0, 1.08, 0)), "chest": ("spine", (0, 1.26, 0)),
                                     "neck": ("chest", (0, 1.5, 0)), "head": ("neck", (0, 1.57, 0))}
SIDE: dict[str, tuple[str, Vec]] = {
    "upper_arm": ("chest", (0.19, 1.43, 0)), "forearm": ("upper_arm", (0.48, 1.43, 0)), "forearm_twist": ("forearm", (0.61, 1.43, 0)),
    "hand": ("forearm", (0.73, 1.43, 0)), "fingers": ("hand", (0.83, 1.43, 0)), "thumb": ("hand", (0.77, 1.43, 0.035)),
    "thigh": ("hips", (0.095, 0.92, 0)), "shin": ("thigh", (0.095, 0.5, 0)), "foot": ("shin", (0.095, 0.09, 0))}
JOINTS = SPINE | {name + side: (parent if parent in SPINE else parent + side, (x * sign, y, z))
                  for side, sign in ((".L", 1), (".R", -1)) for name, (parent, (x, y, z)) in SIDE.items()}
THIGH, SHIN = 0.42, 0.41


@dataclass
class Ring:
    """An ellipse across a limb, and the bones that move it."""
    centre: Vec
    radii: tuple[float, float]
    bones: dict[str, float]


@dataclass
class Section:
    """The triangles of one material."""
    points: list[Vec] = field(default_factory=list)
    bones: list[dict[str, float]] = field(default_factory=list)
    corners: list[int] = field(default_factory=list)

    def loft(self, axis: int, rings: Sequence[Ring], sign: int = 1, sides: int = 16) -> None:
        """Through rings that rise along an axis. Both ends are closed. A `sign` of -1 makes the right side's."""
        first = len(self.points)
        ends = [Ring(ring.centre, (0, 0), ring.bones) for ring in (rings[0], rings[-1])]
        for ring in [ends[0], *rings, ends[1]]:
            for i in range(sides):
                point = list(ring.centre)
                point[(axis + 1) % 3] += ring.radii[0] * math.cos(math.tau * i / sides)
                point[(axis + 2) % 3] += ring.radii[1] * math.sin(math.tau * i / sides)
                self.points.append((sign * point[0], point[1], point[2]))
                self.bones.append({name if name in SPINE else name + (".L" if sign > 0 else ".R"): share for name, share in ring.bones.items()})
        for row in range(len(rings) + 1):
            for i in range(sides):
                a, b = first + row * sides + i, first + row * sides + (i + 1) % sides
                self.corners += [a, b, b + sides][::sign] if row > 0 else []
                self.corners += [a, b + sides, a + sides][::sign] if row < len(rings) else []


def weights(text: str) -> dict[str, float]:
    """Equal shares for bones with spaces between them."""
    return {name: text.split().count(name) / len(text.split()) for name in text.split()}


def upright(x: float, rows: Sequence[tuple[float, float, float, float, str]]) -> list[Ring]:
    """From rows of height, forward offset, half width, half depth and bones."""
    return [Ring((x, y, z), (depth, width), weights(bones)) for y, z, width, depth, bones in rows]


def outward(rows: Sequence[tuple[float, float, float, str]], z: float = 0) -> list[Ring]:
    """Along the arm, from rows of x, half height, half depth and bones."""
    return [Ring((x, 1.43, z), (height, depth), weights(bones)) for x, height, depth, bones in rows]


def body() -> dict[str, Section]:
    parts = {name: Section() for name in ("skin", "shirt", "trousers", "leather", "visor")}
    parts["trousers"].loft(1, upright(0, [(0.84, 0, 0.07, 0.06, "hips"), (0.88, -0.005, 0.15, 0.1, "hips"), (0.96, -0.005, 0.175, 0.115, "hips"),
                                          (1.04, 0, 0.155, 0.105, "hips hips spine")]), sides=20)
    parts["shirt"].loft(1, upright(0, [(1.02, 0, 0.163, 0.112, "hips hips spine"), (1.12, 0.003, 0.148, 0.105, "spine"), (1.22, 0.006, 0.16, 0.115, "spine chest"),
                                       (1.32, 0.01, 0.182, 0.128, "chest"), (1.42, 0.004, 0.195, 0.115, "chest"), (1.48, -0.004, 0.15, 0.08, "chest"),
                                       (1.51, -0.004, 0.06, 0.055, "chest")]), sides=20)
    parts["skin"].loft(1, upright(0, [(1.48, 0, 0.052, 0.052, "chest neck"), (1.54, 0.003, 0.047, 0.05, "neck"), (1.6, 0.006, 0.05, 0.052, "head")]))
    skull = [(1.685 - 0.12 * math.cos(a), 0.014 + 0.012 * math.cos(a), 0.088 * math.sin(a) ** 0.8, 0.104 * math.sin(a) ** 0.8, "head")
             for a in (math.pi * i / 12 for i in range(1, 12))]
    parts["skin"].loft(1, upright(0, skull), sides=20)
    parts["visor"].loft(1, upright(0, [(1.675, 0.04, 0.078, 0.083, "head"), (1.695, 0.04, 0.082, 0.086, "head"), (1.715, 0.038, 0.078, 0.081, "head")]), sides=20)
    for sign in (1, -1):
        parts["shirt"].loft(0, outward([(0.13, 0.05, 0.06, "chest"), (0.19, 0.066, 0.068, "chest upper_arm"), (0.26, 0.061, 0.061, "upper_arm"),
                                        (0.4, 0.05, 0.052, "upper_arm")]), sign)
        parts["skin"].loft(0, outward([(0.38, 0.043, 0.045, "upper_arm"), (0.45, 0.039, 0.041, "upper_arm upper_arm forearm"), (0.5, 0.04, 0.043, "upper_arm forearm forearm"),
                                       (0.56, 0.042, 0.044, "forearm"), (0.65, 0.031, 0.035, "forearm_twist"), (0.73, 0.023, 0.03, "forearm_twist hand")]), sign)
        parts["leather"].loft(0, outward([(0.71, 0.03, 0.036, "forearm_twist hand"), (0.76, 0.025, 0.044, "hand"), (0.83, 0.021, 0.048, "hand fingers"),
                                          (0.89, 0.016, 0.043, "fingers"), (0.915, 0.008, 0.028, "fingers")]), sign, 12)
        parts["leather"].loft(2, [Ring((x, 1.425, z), (r, r), weights("thumb")) for x, z, r in ((0.77, 0.02, 0.019), (0.79, 0.062, 0.015), (0.805, 0.085, 0.009))], sign, 8)
        parts["trousers"].loft(1, upright(0.095, [(0.26, -0.005, 0.05, 0.053, "shin"), (0.39, -0.01, 0.058, 0.064, "shin"), (0.47, 0.002, 0.056, 0.06, "shin shin thigh"),
                                                  (0.54, 0.004, 0.061, 0.066, "shin thigh thigh"), (0.7, 0.004, 0.079, 0.086, "thigh"),
                                                  (0.86, 0, 0.087, 0.098, "thigh"), (0.95, 0, 0.072, 0.085, "thigh hips")]), sign)
        parts["leather"].loft(1, upright(0.095, [(0.06, -0.005, 0.044, 0.052, "foot"), (0.13, -0.005, 0.043, 0.049, "foot shin"), (0.2, -0.005, 0.049, 0.053, "shin"),
                                                 (0.29, -0.005, 0.058, 0.061, "shin")]), sign)
        parts["leather"].loft(2, [Ring((0.095, height, z), (width, height), weights("foot"))
                                  for z, width, height in ((-0.07, 0.025, 0.03), (-0.045, 0.044, 0.05), (0.04, 0.049, 0.052), (0.12, 0.052, 0.034),
                                                           (0.175, 0.042, 0.026), (0.195, 0.02, 0.016))], sign, 12)
    return parts


def staff() -> Section:
    """In the coordinates of the hand that holds it."""
    section = Section()
    section.loft(2, [Ring((-0.085, -0.03, z), (r, r), {}) for z, r in ((-0.25, 0.013), (0.5, 0.016), (0.53, 0.034), (0.58, 0.034), (0.61, 0.012))], sides=8)
    return section


def turn(*steps: tuple[int, float]) -> Quat:
    """About the figure's axes, by degrees, in this order."""
    q = [0.0, 0.0, 0.0, 1.0]
    for axis, degrees in steps:
        s, c = math.sin(math.radians(degrees) / 2), math.cos(math.radians(degrees) / 2)
        u, v = (axis + 1) % 3, (axis + 2) % 3
        q[axis], q[u], q[v], q[3] = c * q[axis] + s * q[3], c * q[u] - s * q[v], c * q[v] + s * q[u], c * q[3] - s * q[axis]
    return (q[0], q[1], q[2], q[3])


@dataclass
class Pose:
    hips: Vec
    turns: dict[str, Quat]

    def leg(self, side: str, forward: float, lift: float, toes_down: float = 0) -> None:
        """Puts the ankle there. The hips must not be turned."""
        down, ahead = self.hips[1] - 0.04 - 0.09 - lift, forward - self.hips[2]
        reach = min(math.hypot(down, ahead), THIGH + SHIN - 1e-4)
        thigh = -math.degrees(math.atan2(ahead, down) + math.acos((THIGH**2 + reach**2 - SHIN**2) / (2 * THIGH * reach)))
        knee = 180 - math.degrees(math.acos((THIGH**2 + SHIN**2 - reach**2) / (2 * THIGH * SHIN)))
        self.turns |= {"thigh" + side: turn((0, thigh)), "shin" + side: turn((0, knee)), "foot" + side: turn((0, toes_down - thigh - knee))}

    def arm(self, side: str, lowered: float, forward: float, elbow: float, roll: float = 0) -> None:
        sign = 1 if side == ".L" else -1
        self.turns |= {"upper_arm" + side: turn((0, roll), (2, -sign * lowered), (0, -forward)), "forearm" + side: turn((1, -sign * elbow)),
                       "fingers" + side: turn((2, -sign * (25 if sign > 0 else 80)))}


def walk(phase: float) -> Pose:
    angle = math.tau * phase
    pose = Pose((0, 0.925 - 0.018 * math.cos(2 * angle), 0), {"spine": turn((0, 3)), "chest": turn((1, 7 * math.cos(angle))), "head": turn((1, -6 * math.cos(angle)))})
    for side, own in ((".L", angle), (".R", angle + math.pi)):
        swing = max(0.0, -math.sin(own))
        pose.leg(side, 0.26 * math.cos(own), 0.1 * swing**2, -14 * math.cos(own) * (0.3 + swing))
        pose.arm(side, 78, -24 * math.cos(own), 28 - 14 * math.cos(own))
    return pose


def crouch(phase: float) -> Pose:
    low = min(1.0, 1.15 * math.sin(math.pi * phase) ** 2)
    pose = Pose((0, 0.95 - 0.45 * low, -0.2 * low), {"spine": turn((0, 28 * low)), "chest": turn((0, 14 * low)), "neck": turn((0, -16 * low)), "head": turn((0, -18 * low))})
    for side, forward in ((".L", 0.08), (".R", -0.06)):
        pose.leg(side, forward, 0)
        pose.arm(side, 76 - 8 * low, 55 * low, 15 + 55 * low)
    return pose


def wave(phase: float) -> Pose:
    sway = math.sin(2 * math.tau * phase)
    pose = Pose((0, 0.95, 0), {"chest": turn((2, -4)), "head": turn((2, 5), (1, 10))})
    pose.leg(".L", 0.03, 0)
    pose.leg(".R", -0.03, 0)
    pose.arm(".L", -18, 0, 72 + 24 * sway, -90)
    pose.arm(".R", 76, 5, 22)
    pose.turns["forearm_twist.L"] = turn((0, 10 * sway))
    return pose


class Gltf:
    def __init__(self) -> None:
        self.binary = b""
        self.views: list[Json] = []
        self.accessors: list[Json] = []

    def add(self, rows: Sequence[Sequence[float]], code: str = "f", target: int = 0, bounded: bool = False) -> int:
        """`code` is that of the struct module. Returns the accessor."""
        data = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
        self.views.append({"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)} | ({"target": target} if target else {}))
        self.binary += data + bytes(-len(data) % 4)
        accessor: Json = {"bufferView": len(self.views) - 1, "componentType": {"f": 5126, "H": 5123, "B": 5121}[code], "count": len(rows),
                          "type": {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[len(rows[0])]}
        if bounded:
            columns = list(zip(*struct.iter_unpack(f"<{len(rows[0])}f", data)))
            accessor |= {"min": [min(column) for column in columns], "max": [max(column) for column in columns]}
        self.accessors.append(accessor)
        return len(self.accessors) - 1

    def primitive(self, section: Section, material: str) -> Json:
        vertex_buffer, index_buffer = 34962, 34963
        attributes = {"POSITION": self.add(section.points, "f", vertex_buffer, True), "NORMAL": self.add(normals(section), "f", vertex_buffer)}
        if any(section.bones):
            attributes["JOINTS_0"] = self.add([([list(JOINTS).index(name) for name in each] + [0] * 3)[:4] for each in section.bones], "B", vertex_buffer)
            attributes["WEIGHTS_0"] = self.add([(list(each.values()) + [0] * 3)[:4] for each in section.bones], "f", vertex_buffer)
        return {"attributes": attributes, "indices": self.add([[corner] for corner in section.corners], "H", index_buffer), "material": list(COLOURS).index(material)}

    def clip(self, name: str, seconds: float, pose_at: Callable[[float], Pose]) -> Json:
        frames = round(30 * seconds)
        poses = [pose_at(frame / frames) for frame in range(frames + 1)]
        times = self.add([[frame / 30] for frame in range(frames + 1)], bounded=True)
        tracks = [("hips", "translation", self.add([pose.hips for pose in poses]))]
        tracks += [(bone, "rotation", self.add([pose.turns[bone] for pose in poses])) for bone in poses[0].turns]
        return {"name": name, "samplers": [{"input": times, "output": values} for _, _, values in tracks],
                "channels": [{"sampler": i, "target": {"node": list(JOINTS).index(bone), "path": path}} for i, (bone, path, _) in enumerate(tracks)]}


def normals(section: Section) -> list[Vec]:
    """The mean of the faces round each place."""
    sums = {point: [0.0, 0.0, 0.0] for point in section.points}
    for i in range(0, len(section.corners), 3):
        a, b, c = (section.points[corner] for corner in section.corners[i:i + 3])
        for axis in range(3):
            u, v = (axis + 1) % 3, (axis + 2) % 3
            for point in (a, b, c):
                sums[point][axis] += (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u])
    return [(x / math.hypot(x, y, z), y / math.hypot(x, y, z), z / math.hypot(x, y, z)) for x, y, z in map(sums.__getitem__, section.points)]


def main() -> None:
    file = Gltf()
    count = len(JOINTS)
    nodes: list[Json] = []
    for name, (parent, place) in JOINTS.items():
        above = JOINTS[parent][1] if parent else (0, 0, 0)
        children = [i for i, (other, _) in enumerate(JOINTS.values()) if other == name] + ([count + 1] if name == "hand.R" else [])
        nodes.append({"name": name, "translation": [round(a - b, 6) for a, b in zip(place, above)]} | ({"children": children} if children else {}))
    nodes += [{"name": "body", "mesh": 0, "skin": 0}, {"name": "staff", "mesh": 1}, {"name": "armature", "children": [0]}]
    content: Json = {
        "asset": {"version": "2.0", "generator": "tools/make_figure.py"}, "scene": 0, "scenes": [{"nodes": [count + 2, count]}], "nodes": nodes,
        "materials": [{"name": name, "pbrMetallicRoughness": {"baseColorFactor": [*colour, 1], "metallicFactor": 0}} for name, colour in COLOURS.items()],
        "meshes": [{"name": "body", "primitives": [file.primitive(section, name) for name, section in body().items()]},
                   {"name": "staff", "primitives": [file.primitive(staff(), "wood")]}],
        "skins": [{"joints": list(range(count)),
                   "inverseBindMatrices": file.add([[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1] for _, (x, y, z) in JOINTS.values()])}],
        "animations": [file.clip("Walk", 1.1, walk), file.clip("Crouch", 2.4, crouch), file.clip("Wave", 1.6, wave)]}
    content |= {"accessors": file.accessors, "bufferViews": file.views, "buffers": [{"byteLength": len(file.binary)}]}
    text = json.dumps(content, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(file.binary), b"BIN") + file.binary
    OUTPUT.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


if __name__ == "__main__":
    main()
