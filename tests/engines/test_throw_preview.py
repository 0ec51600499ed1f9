"""Runs the C# that `hitlab throw --script` writes under Mono, and compares its flight and its ribbon with hitlab's."""
import json
import math
import subprocess
import sys
import unittest
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from command import CommandTest  # noqa: E402

Point = tuple[float, float, float]


@dataclass
class Solid:
    """Returns a box that is rotated about Z, or a sphere if a radius is given."""

    center: Point
    size: Point = (0, 0, 0)
    turn: float = 0
    radius: float = 0
    layer: int = 0

    def in_hitlab(self) -> dict[str, object]:
        return {"model": "sphere" if self.radius else "cube", "position": self.center, "layer": self.layer,
                "scale": [2 * self.radius] * 3 if self.radius else self.size,
                "rotation": [0, 0, math.sin(self.turn / 2), math.cos(self.turn / 2)]}

    def in_unity(self) -> dict[str, object]:
        x, y, z = self.center
        return {"center": [-x, y, z], "half": [side / 2 for side in self.size], "turn": -self.turn, "rounding": self.radius, "layer": self.layer}


YARD = [Solid((0, -0.5, 0), (60, 1, 60)), Solid((6, 1, 0), (0.2, 2, 6)), Solid((3, 1, 0), (0.1, 6, 6), layer=2),
        Solid((-5, 1, 0), (6, 0.2, 4), turn=-0.6), Solid((0, 0.5, -6), radius=1),
        Solid((-1, 1, 12), (4, 0.2, 9), turn=-0.9), Solid((1, 1, 12), (4, 0.2, 9), turn=0.8)]

# Sliding off a sphere, hitlab finds grazing hits that are shallower than the 0.1 mm offset of the script's casts.
ROUND_A_CURVE = "round a curve"

# Each case has its options, and the kinds of contact and the ending that it must produce.
THROWS: dict[str, tuple[str, set[str]]] = {
    "first contact": ("--from=0,1.5,0 --velocity=7,3,1", {"stop", "contact"}),
    "wall, floor and rest": ("--from=0,1.5,0 --velocity=9,2,1 --bounces 20", {"bounce", "slide", "rest"}),
    "layers": ("--from=0,1.5,0 --velocity=9,2,1 --bounces 20 --layers 0,2 --radius 0.2", {"bounce", "slide", "rest"}),
    "drag, wind and fuse": ("--from=0,1.5,0 --velocity=2,8,3 --drag 0.7 --wind=-1,0,2 --bounces 9 --bounciness 0.7 --fuse 2.013", {"bounce", "fuse"}),
    "stride": ("--from=0,1.5,0 --velocity=3,5,2 --stride 7 --bounces 2", {"bounce", "stop", "contact"}),
    "down a ramp": ("--from=-6,2.5,0 --velocity=0,0,0.3 --bounces 30 --friction 0.3", {"bounce", "slide", "rest"}),
    "off a ball": ("--from=0.5,3,-5.7 --velocity=0,0,0 --bounces 2 --radius 0.1", {"bounce", "stop", "contact"}),
    ROUND_A_CURVE: ("--from=0.3,3,-5.8 --velocity=0,0,0 --bounces 3 --radius 0.1", {"bounce", "slide", "stop", "contact"}),
    "along a crease": ("--from=0.3,1.5,9 --velocity=0,0,2 --bounces 50 --friction 0.1", {"bounce", "slide", "rest"}),
    "from the floor": ("--from=0,0.05,0 --velocity=1,0,3 --bounces 1 --step 0.005", {"slide", "rest"}),
    "straight up": ("--from=0,1,0 --velocity=0,6,0 --thrower-velocity=0.5,0,0 --points 40", {"points"}),
}

# The script works in floats, of which a flight adds up a few hundred, and casts from 0.1 mm off what it touches.
TOLERANCE = 1e-4
WIDTH = 0.2
# Its ball is swept as a sphere that is smaller by up to 2 mm.
BALL_TOLERANCE = 2e-3


class ThrowPreview(CommandTest):
    def assert_mirrored(self, theirs: list[list[float]], ours: list[list[float]]) -> None:
        self.assertEqual(len(theirs), len(ours))
        self.assertLess(max((math.dist((-x, y, z), point) for (x, y, z), point in zip(theirs, ours)), default=0), TOLERANCE)

    def assert_same_ribbon(self, theirs: list[list[float]], ours: list[list[float]], points: list[list[float]]) -> None:
        """A segment's side depends on its heading, which is less precise the shorter the segment is, seen from above."""
        spans = [math.hypot(a[0] - b[0], a[2] - b[2]) for a, b in zip(points, points[1:])]
        self.assertEqual(len(theirs), len(ours))
        for i, ((x, y, z), vertex) in enumerate(zip(theirs, ours)):
            span = min(spans[max(i // 2 - 1, 0):i // 2 + 1])
            self.assertLess(math.dist((-x, y, z), vertex), TOLERANCE * (1 + WIDTH / 2 / max(span, 1e-9)))

    def previews(self, script: Path, *slops: str) -> list[dict]:
        here = Path(__file__).parent
        sources = [here / "UnityStandIn.cs", here / "UnityCastStandIn.cs", here.parents[1] / "assets/unity/HitlabColliders.cs"]
        subprocess.run(["mcs", "-define:UNITY_EDITOR", "-warnaserror", "-main:UnityEngine.PreviewProgram", "-out:run.exe", script, *sources],
                       cwd=self.folder, check=True)
        solids = json.dumps([solid.in_unity() for solid in YARD])
        return [json.loads(subprocess.check_output(["mono", "run.exe", solids, slop], cwd=self.folder)) for slop in slops]

    def test_its_rigid_ball_is_ours(self) -> None:
        scene = self.scene(*(solid.in_hitlab() for solid in YARD))
        for options in ("--from=0,1.5,0 --velocity=9,2,1 --bounciness 0.9", "--from=-6,3,0 --velocity=1,0,0.3 --spin=6,0,2 --radius 0.2",
                        "--from=0.3,1.5,9 --velocity=0,0,2", "--from=0,1.5,0 --velocity=3,5,2 --bounces 1 --bounciness 1"):
            with self.subTest(options):
                ours = self.json("throw", scene, *options.split(), "--physics=unity", "--fuse=2.5", "--script", "ball.cs")
                theirs = self.previews(self.folder / "ball.cs", "0")[0]
                self.assertGreater(len(ours["contacts"]), 1)
                self.assertEqual(len(theirs["points"]), len(ours["points"]))
                self.assertLess(max(math.dist((-x, y, z), point) for (x, y, z), point in zip(theirs["points"], ours["points"])), BALL_TOLERANCE)

    def test_its_points_contacts_and_ribbon_are_ours(self) -> None:
        scene = self.scene(*(solid.in_hitlab() for solid in YARD))
        for number, (name, (options, expected)) in enumerate(THROWS.items()):
            with self.subTest(name):
                script, ribbon = self.folder / f"{number}.cs", self.folder / f"{number}.obj"
                ours = self.json("throw", scene, *options.split(), "--script", script, "--ribbon", ribbon, "--ribbon-width", WIDTH)
                self.assertEqual({contact["kind"] for contact in ours["contacts"]} | {ours["ended_by"]}, expected)
                theirs, sloppy = self.previews(script, "0", "0.0004")

                lowest = [min(point[1] for point in flight["points"]) for flight in (sloppy, ours)]
                self.assertAlmostEqual(*lowest, delta=0.002, msg="with inexact casts, it sinks by no more than twice its margin")
                if name == ROUND_A_CURVE:
                    x, y, z = theirs["points"][-1]
                    self.assertLess(math.dist((-x, y, z), ours["end"]), 0.01)
                    continue
                self.assert_mirrored(theirs["points"], ours["points"])
                self.assert_mirrored(theirs["contacts"], [contact["point"] for contact in ours["contacts"] if contact["kind"] != "slide"])
                rows = [line.split() for line in ribbon.read_text().splitlines()]
                self.assert_same_ribbon(theirs["vertices"], [[float(x) for x in row[1:]] for row in rows if row[0] == "v"], ours["points"])
                self.assert_close(sum(theirs["uvs"], []), [float(x) for row in rows if row[0] == "vt" for x in row[1:]], TOLERANCE)
                # Mirroring reverses the winding.
                self.assertEqual(theirs["triangles"], [int(row[i].split("/")[0]) - 1 for row in rows if row[0] == "f" for i in (1, 3, 2)])


if __name__ == "__main__":
    unittest.main()
