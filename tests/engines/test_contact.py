"""Fits for contact, tried in MuJoCo. scripts/test engines installs that and runs this."""
import math
import os
import subprocess
import sys
import unittest
from pathlib import Path
from xml.etree import ElementTree

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from command import FIXTURES, MODELS, CommandTest

SHAPES = FIXTURES / "shapes"
WIDE_BOWL = Path(os.environ.get("HITLAB_DATA", "missing")) / "cases/shapes/wide_bowl.stl"
Z_UP = {"bin", "hole", "mug", "peg"}
# Contacts that are stiff enough to tell tenths of a millimetre.
WORLD = """<mujoco><option timestep="0.0002"/><size njmax="4000" nconmax="1000"/>
<default><geom solref="0.002 1"/></default><asset/><worldbody/></mujoco>"""


class InMujoco(CommandTest):
    def setUp(self):
        super().setUp()
        subprocess.run(["cc", Path(__file__).with_name("settle.c"), "-lmujoco", "-o", self.folder / "settle"], check=True)
        self.start_world()

    def start_world(self, floor=None):
        self.world = ElementTree.fromstring(WORLD)
        self.bodies = self.world.find("worldbody")
        if floor is not None:
            ElementTree.SubElement(self.bodies, "geom", type="plane", size="9 9 1", pos=f"0 0 {floor}")

    def add(self, model, *options, at="0 0 0"):
        """Fits a model, puts the export into the world, and returns the fit's figures."""
        up = ["--up", "z"] if model.parent == SHAPES and model.stem in Z_UP else []
        figures = self.json("fit", model, "--for", "contact", "--to", "mjcf", "-o", "fit.xml", *up, *options)
        exported = ElementTree.parse(self.folder / "fit.xml")
        self.world.find("asset").extend(exported.findall("asset/*"))
        body = exported.find("worldbody/body")
        body.set("pos", at)
        self.bodies.append(body)
        return figures

    def add_ball(self, radius, at):
        body = ElementTree.SubElement(self.bodies, "body", pos=at)
        ElementTree.SubElement(body, "freejoint")
        ElementTree.SubElement(body, "geom", type="sphere", size=str(radius))

    def settle(self, seconds):
        path = self.write("world.xml", ElementTree.tostring(self.world, encoding="unicode"))
        return [float(word) for word in subprocess.check_output([self.folder / "settle", path, str(seconds)]).split()]

    def test_what_stands_rests_upright(self):
        for model in [SHAPES / f"{name}.obj" for name in ("bottle", "bowl", "mug")] + [MODELS / "props/barrel.obj"]:
            for shapes in ([], ["--shapes", "box,hull"]):
                with self.subTest(model=model.stem, shapes=shapes):
                    self.start_world(floor=0)
                    self.add(model, "--free", *shapes, at="0 0 0.002")
                    _, _, height, _, x, y, _ = self.settle(2)
                    self.assertLess(math.degrees(2 * math.asin(math.hypot(x, y))), 0.1)
                    self.assertAlmostEqual(height, 0, delta=2e-4)

    @unittest.skipUnless(WIDE_BOWL.exists(), "HITLAB_DATA is not set")
    def test_a_bowl_of_many_parts_comes_to_rest(self):
        self.start_world(floor=0)
        self.assertLessEqual(self.add(WIDE_BOWL, "--up", "z", "--max-gap", "2mm", "--parts", "128", "--free", at="0 0 0.002")["gap"], 0.002)
        earlier, later = self.settle(1), self.settle(1.13)
        # Neither its middle nor its rim, which is 79 mm out, moves by a micrometre.
        self.assert_close(later[:3], earlier[:3], 1e-6)
        self.assertLess(2 * math.dist(later[3:], earlier[3:]) * 0.079, 1e-6)
        self.assert_close(later[2:], [0, 1, 0, 0, 0], 2e-4)

    def test_a_ball_rests_on_the_true_floor(self):
        for name, floor in (("mug", 0.005), ("bin", 0.003), ("cup_open_shell", 0)):
            with self.subTest(name):
                self.start_world()
                gap = self.add(SHAPES / f"{name}.obj")["max_gap"]
                self.add_ball(0.01, "0.003 0.002 0.15")
                self.assertAlmostEqual(self.settle(1.5)[2] - 0.01, floor, delta=gap / 2)

    def test_the_peg_goes_home(self):
        self.add(SHAPES / "hole.obj", "--max-gap", "0.2mm")
        start = ElementTree.tostring(self.world)
        for shapes in ([], ["--shapes", "hull"]):
            with self.subTest(shapes=shapes):
                self.world = ElementTree.fromstring(start)
                self.bodies = self.world.find("worldbody")
                self.add(SHAPES / "peg.obj", "--max-gap", "0.2mm", "--free", *shapes, at="0.0001 0 0.045")
                self.assertAlmostEqual(self.settle(1)[2], 0.01, delta=2e-4)

    def test_a_ball_rolls_through_the_rooms_door(self):
        self.add(SHAPES / "room.obj")
        self.add_ball(0.3, "2.45 -2.5 0.31")
        self.world.find("option").set("gravity", "0 -3 -9.81")
        self.assertLess(self.settle(2)[1], -5.3)

    def test_bores_let_a_ball_through(self):
        for name, radius, top in (("long_pipe", 0.02, 1), ("screw_hole", 0.005, 0.02)):
            with self.subTest(name):
                self.start_world()
                self.add(SHAPES / f"{name}.obj", "--max-gap", radius / 4)
                self.add_ball(0.75 * radius, f"0 0 {top + radius}")
                self.assertLess(self.settle(1)[2], -1)


if __name__ == "__main__":
    unittest.main()
