import csv
import json
import math
import os
import tempfile
import unittest
from pathlib import Path

from driver import ROOT, Window

DATA = os.environ.get("HITLAB_DATA")
# The vertices of human.obj at x = 0.33 span 9.8 cm upward and 9.7 cm forward.
UPPER_ARM, ARM_GIRTH = (0.33, 1.43, 0.02), math.pi * 9.75


def heading(window):
    return next(text for text in window.state["texts"] if text.startswith("Hits "))


class ThrowTool(unittest.TestCase):
    def test_a_hull_closes_the_window(self):
        with Window(ROOT / "assets/scenes/grenade.json") as window:
            def end():
                window.click("Points…")
                window.enter(name := str(window.folder / f"points{len(list(window.folder.iterdir()))}.csv"))
                return [float(value) for value in Path(name).read_text().split()[-1].split(",")[1:]]

            window.click("Pin and export")
            self.assertLess(end()[2], 1.8)
            window.click("house", "Hull")
            self.assertIn("Hits house", heading(window))
            self.assertGreater(end()[2], 2)

    def test_aim_drag_spread_and_play(self):
        with Window(ROOT / "assets/scenes/grenade.json") as window:
            window.click((3.9, 1, 2.8))
            self.assertIn("Hits crate", heading(window))
            window.click("High arc: clear")
            min_speed = window.shown("Min speed")
            window.drag((-1, 1.5, 8), (0, 1.5, 7))
            self.assertLess(float(window.shown("Min speed").split()[0]), float(min_speed.split()[0]))
            window.click("Spread", "Throw 1,000")
            self.assertRegex(window.shown("End within 1 m"), r"^\d+\.\d%$")
            window.click("Scrub")
            self.assertTrue(window.find("Resume"))

    def test_a_click_on_the_floor_aims_the_end_of_the_flight(self):
        with Window(ROOT / "assets/scenes/grenade.json") as window:
            def share():
                window.click("Throw 1,000")
                return float(window.shown("End within 1 m").rstrip("%"))

            window.click("×", (-2.5, 0, 3.5), "Spread")
            self.assertIn("100% end there", window.labels())
            by_its_end = share()
            self.assertNotIn("Get through", window.state["texts"])
            window.click("Low arc: clear")
            self.assertGreater(by_its_end, share() + 50)

    def test_a_room_without_a_roof_is_no_opening(self):
        with Window(ROOT / "assets/scenes/cover.json") as window:
            window.click("×", "Throw")
            window.click(*["viewport"] * 6, button=5)
            window.click((2, 0, 4))
            self.assertIn("Aim", window.state["texts"])
            self.assertTrue(any(label.endswith("% end there") for label in window.labels()))

    def test_aim_through_the_window_and_at_a_point_in_the_air(self):
        with Window(ROOT / "assets/scenes/grenade.json") as window:
            def through():
                window.click("Throw 1,000")
                return int(window.shown("Get through").split()[0].replace(",", ""))

            window.click("Spread")
            self.assertTrue(700 < through() < 1000, "the sample's own throw goes through the window")
            window.hover((0.7, 1.7, 2))
            self.assertTrue(any(text.startswith("Click to aim through") for text in window.state["texts"]))
            window.click((0.7, 1.7, 2))
            self.assertIn("Aim through an opening 1.06 m wide", window.state["texts"])
            in_the_middle = through()
            window.drag((1, 1.55, 1.93), (1, 1.15, 1.93))
            self.assertLess(through(), in_the_middle - 200)
            window.drag((1, 1.15, 1.93), (1, 5.5, 1.93))
            self.assertIn("Aim", window.state["texts"])
            window.click("Throw hard enough")
            self.assertTrue(window.find("Low arc: clear"))

            window.click((0.7, 1.7, 2), "house", "Hull")
            self.assertTrue(window.find("Low arc: blocked by house"))
            self.assertEqual(through(), 0)

    def test_a_model_alone_has_a_ground(self):
        with Window(ROOT / "assets/models/chair.obj") as window:
            window.click("Throw")
            self.assertRegex(heading(window), "Hits chair, comes to rest")
            window.click("Landing and bounces", "Level ground under everything")
            self.assertIn("runs out of points", heading(window))
            self.assertEqual((window.state["objects"], window.state["undo"]), (1, ""))


class MeasureTool(unittest.TestCase):
    def test_measure_by_clicking_at_both_scales(self):
        with tempfile.TemporaryDirectory() as folder:
            scene = Path(folder) / "box.json"
            scene.write_text(json.dumps({"camera": {"position": [1, 2.5, 3], "target": [0, 0, 0]},
                                         "objects": [{"model": "cube", "scale": [2, 1, 1], "collider": "none"}]}))
            for scale in (1, 2):
                with self.subTest(scale=scale), Window(scene, size=(1280 * scale, 720 * scale), scale=scale) as window:
                    window.click("Measure", "m", "Picking")
                    for point in ((-0.5, 0.5, 0), (0.5, -0.2, 0.5)):
                        window.hover(point)
                        window.until(lambda: "px" in window.shown("Difference"))
                        self.assertLess(float(window.shown("Difference").split()[0]), 1)
                        window.click(point)
                    self.assertAlmostEqual(float(window.shown("Over the surface").split()[0]), math.hypot(1, 1.2), delta=0.03)
                    window.drag((0.5, -0.2, 0.5), (-0.5, 0, 0.5))
                    window.click("Girth", (0.6, 0.1, 0.5), "Export…")
                    window.enter(str(window.folder / "out.csv"))
                    path, girth = csv.DictReader((window.folder / "out.csv").read_text().splitlines())
                    self.assertAlmostEqual(float(path["value"]), 1, delta=0.03)
                    self.assertAlmostEqual(float(girth["value"]), 4, msg="the tape goes across the bar, and not along it")

    @unittest.skipUnless(DATA, "HITLAB_DATA is not set")
    def test_a_click_on_an_upper_arm_gives_its_girth(self):
        with Window(Path(DATA) / "models/human.obj") as window:
            window.click("Measure", "cm", "Girth", "axis Z", UPPER_ARM)
            self.assertAlmostEqual(float(window.shown("Round the surface").split()[0]), ARM_GIRTH, delta=0.03 * ARM_GIRTH)

    def test_a_ruler_snaps_and_spans_two_objects(self):
        with tempfile.TemporaryDirectory() as folder:
            scene = Path(folder) / "two.json"
            scene.write_text(json.dumps({"camera": {"position": [1, 2.5, 4], "target": [1, 0, 0]},
                                         "objects": [{"name": "left", "model": "cube"},
                                                     {"name": "right", "model": "cube", "position": [2.5, 0, 0]}]}))
            with Window(scene) as window:
                def beside(point: tuple[float, float, float], right: int, down: int) -> tuple[float, float]:
                    x, y = window.pixel(point)
                    return x + right, y + down

                window.click("Measure", "mm", "Ruler")
                window.hover(beside((0.5, -0.5, 0.5), 4, 4))
                self.assertIn("Snaps to a vertex. Hold Shift to move freely.", window.state["texts"])
                window.click(beside((0.5, -0.5, 0.5), 4, 4), beside((2, 0.5, -0.5), -3, -4))
                self.assertAlmostEqual(float(window.shown("Distance").split()[0]), 1000 * math.hypot(1.5, 1, 1), delta=0.06)
                window.click("Measurements")
                self.assertIn("left to right", window.state["texts"])

                window.drag((2, 0.5, -0.5), beside((0, 0.5, 0.5), 0, 5))
                self.assertEqual([float(window.shown(f"Along {axis}").split()[0]) for axis in "YZ"], [1000, 0])
                self.assertNotIn("left to right", window.state["texts"])
                window.key("ctrl+z")
                self.assertIn("left to right", window.state["texts"])

                # A path cannot leave its object, so its second click makes a ruler.
                window.click("Path", (0, 0, 0.5), (2.5, 0, 0.5))
                self.assertAlmostEqual(float(window.shown("Distance").split()[0]), 2500, delta=30)
                window.key("ctrl+s")
                left, right = json.loads(scene.read_text())["objects"]
                self.assertEqual([end["name"] for end in left["ruler_ends"]], ["Ruler 1", "Ruler 2"])
                self.assertEqual([-end["link"] for end in left["ruler_ends"]], [end["link"] for end in right["ruler_ends"]])
                self.assertNotIn("measurements", left)

    def test_separate_pieces_have_a_straight_distance(self):
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "tiles.obj").write_text("".join(
                f"v {x} 0 0\nv {x} 0 1\nv {x + 1} 0 1\nv {x + 1} 0 0\nf -4 -3 -2 -1\n" for x in (0, 2)))
            with Window(Path(folder) / "tiles.obj") as window:
                window.click("Measure", "m", (0.5, 0, 0.5), (2.5, 0, 0.5))
                self.assertAlmostEqual(float(window.shown("Straight").split()[0]), 2, delta=0.05)
                self.assertIn("No path over the surface: the points are on separate pieces", window.state["texts"])


if __name__ == "__main__":
    unittest.main()
