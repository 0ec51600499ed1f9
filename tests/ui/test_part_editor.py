"""Colliders that are placed by hand, with the mouse alone."""
import json
import math
import tempfile
import unittest
from pathlib import Path

from driver import ROOT, Window

PASSES = "Passes every check"
GABLE = [(-3, 0), (3, 0), (3, 3), (0, 4.6), (-3, 3)]


def prism(outline, back, front):
    """OBJ lines for a closed prism along Z. The outline runs counter-clockwise."""
    count = len(outline)
    lines = [f"v {x} {y} {z}" for z in (back, front) for x, y in outline]
    faces = [range(count - 1, -1, -1), range(count, 2 * count)]
    faces += [(i, (i + 1) % count, count + (i + 1) % count, count + i) for i in range(count)]
    return "\n".join(lines + ["f " + " ".join(str(i - 2 * count) for i in face) for face in faces]) + "\n"


def block(low, high):
    return prism([(low[0], low[1]), (high[0], low[1]), (high[0], high[1]), (low[0], high[1])], low[2], high[2])


def house_of_pieces():
    """A porch with a deck, two posts and a canopy."""
    return (prism(GABLE, -2, 2) + block((-2, 0, 2.001), (2, 0.3, 4)) + block((-2, 2.5, 2.001), (2, 2.7, 4))
            + "".join(block((x - 0.15, 0.301, 3.6), (x + 0.15, 2.499, 3.9)) for x in (-1.7, 1.7)))


def house_of_one_piece():
    """A closed porch that shares the house's front wall."""
    wall = "v -3 0 2\nv -1 0 2\nv -1 2.2 2\nv 1 2.2 2\nv 1 0 2\nv 3 0 2\nv 3 3 2\nv 0 4.6 2\nv -3 3 2\nf -9 -8 -7 -6 -5 -4 -3 -2 -1\n"
    house, porch = prism(GABLE, -2, 2).splitlines(), block((-1, 0, 2), (1, 2.2, 3.5)).splitlines()
    del house[11], porch[8]
    return "\n".join(house + porch) + "\n" + wall


class Editing(unittest.TestCase):
    def open(self, text, camera=(7, 5, 11)):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        Path(scratch.name, "house.obj").write_text(text)
        self.scene = Path(scratch.name, "scene.json")
        self.scene.write_text(json.dumps({"camera": {"position": camera, "target": [0, 2, 1]}, "objects": [{"model": "house.obj"}]}))
        window = Window(self.scene)
        self.addCleanup(window.close)
        return window

    def parts(self, window):
        window.key("ctrl+s")
        return json.loads(self.scene.read_text())["objects"][0]["collider"]["parts"]

    def assert_box(self, part, low, high):
        self.assertEqual(part["type"], "box")
        for axis in range(3):
            self.assertAlmostEqual(part["center"][axis] - part["size"][axis] / 2, low[axis], places=5, msg=part)
            self.assertAlmostEqual(part["center"][axis] + part["size"][axis] / 2, high[axis], places=5, msg=part)

    def test_a_house_with_an_open_porch_takes_seven_clicks(self):
        window = self.open(house_of_pieces())
        window.click("Fit", "Wrap piece", (3, 2, -1), (0.6, 0.3, 3.5), (1, 2.7, 3.5), (1.7, 0.9, 3.9), (-1.7, 0.9, 3.9))
        self.assertIn(PASSES, window.state["texts"])
        self.assertEqual([part["type"] for part in self.parts(window)], ["hull"] + 4 * ["box"])

    def test_a_house_of_one_piece_takes_five_actions(self):
        window = self.open(house_of_one_piece())
        window.click("Fit", "Draw")
        window.drag((3, 0.1, 2.1), (3, 4.5, -1.9))
        window.click("Hull##type")
        window.drag((1, 0.08, 3.42), (1, 2.12, 2.1))
        self.assertIn(PASSES, window.state["texts"])
        house, porch = self.parts(window)
        self.assertEqual(sorted(tuple(round(x, 5) for x in point) for point in house["vertices"]),
                         sorted((x, y, z) for x, y in GABLE for z in (-2, 2)))
        self.assert_box(porch, (-1, 0, 2), (1, 2.2, 3.5))

    def test_split_tighten_and_merge(self):
        window = self.open(house_of_one_piece())
        window.click("Fit", "Box", (3, 1, -1), "Split##part", (3, 0.3, 1.96), "Tighten")
        window.key("Escape")
        house, porch = self.parts(window)
        self.assert_box(house, (-3, 0, -2), (3, 4.6, 2))
        self.assert_box(porch, (-1, 0, 2), (1, 2.2, 3.5))
        window.click("box 0")
        window.act("keydown", "shift")
        window.click("box 1")
        window.act("keyup", "shift")
        window.click("Merge")
        merged, = self.parts(window)
        self.assert_box(merged, (-3, 0, -2), (3, 4.6, 3.5))

    def test_what_is_drawn_from_above_on_a_roof_is_straight(self):
        window = self.open(house_of_one_piece())
        window.click("Fit", "Draw", "axis Y")
        window.drag((-2.95, 0, -1.95), (2.95, 0, 1.95))
        self.assert_box(self.parts(window)[0], (-3, 0, -2), (3, 4.6, 2))

    def test_a_face_snaps_and_the_card_follows_before_the_drag_ends(self):
        window = self.open(house_of_one_piece())
        window.click("Fit", "Box", (3, 1, -1))
        before = window.shown("Gap")
        window.act("mousemove", *window.place((0, 2.3, 3.5)), "mousedown", 1)
        for z in (3, 2.1):
            window.hover((0, 2.3, z))
        self.assertIn("Face", window.labels())
        self.assertNotEqual(window.shown("Gap"), before)
        window.act("mouseup", 1)
        self.assert_box(self.parts(window)[0], (-3, 0, -2), (3, 4.6, 2))
        window.key("ctrl+z")
        self.assertEqual(window.shown("Gap"), before)

    def test_live_symmetry_locks_and_a_fit_of_the_rest(self):
        window = self.open(house_of_pieces())
        window.click("Fit", "X##mirror", "Wrap piece", (1.7, 0.9, 3.9), "Capsule##type")
        window.key("Escape", "f")
        self.assertLess(math.dist(window.state["target"], (1.7, 1.4, 3.75)), 1e-6)
        right, left = self.parts(window)
        self.assertEqual([right["type"], left["type"], right["a"][0], left["a"][0]], ["capsule", "capsule", 1.7, -1.7])
        window.click("lock capsule 0", "lock capsule 1", "Fit the rest")
        parts = self.parts(window)
        self.assertEqual(parts[:2], [{**part, "locked": True} for part in (right, left)])
        self.assertGreater(len(parts), 3)
        window.key("ctrl+z")
        window.click("capsule 1", "Delete##part", "Unlock", "Delete##part")
        self.assertNotIn("capsule 0", [control["name"] for control in window.state["controls"]])


class OtherSubjects(unittest.TestCase):
    def test_a_hitbox_wraps_a_bone_and_outlasts_a_fit(self):
        with Window(ROOT / "assets/scenes/hitboxes.json") as window:
            window.click("×", "Wrap bone", "Box##new", (0, 1.68, 0.03), "Lock")
            window.key("Escape", "Escape")
            window.click("Fit the rest", "head")
            self.assertEqual(window.state["undo"], "Fit hitboxes")
            self.assertTrue(window.find("Unlock"))
            self.assertGreater(float(window.shown("In this pose").rstrip("%")), 70)
            window.click("Export…", "Collider file")
            window.enter(str(window.folder / "out.json"))
            parts = json.loads((window.folder / "out.json").read_text())["parts"]
            self.assertEqual([part["type"] for part in parts if part["bone"] == "head"], ["box"])
            self.assertTrue(10 < len(parts) <= 16)

    def test_a_links_locked_part_outlasts_a_fit_of_the_robot(self):
        with Window(ROOT / "assets/scenes/robot.json") as window:
            window.click("×", "upper_arm", "Check and edit its parts", "Capsule", (0.03, 0.42, 0.037), "Sphere##type", "Lock")
            self.assertEqual(window.state["tool"], "Fit")
            window.click("Robot", "Fit all links", "sphere 0")
            self.assertEqual((window.state["undo"], window.state["selection"]), ("Fit all links", ["upper_arm"]))
            self.assertTrue(window.find("Unlock"))


if __name__ == "__main__":
    unittest.main()
