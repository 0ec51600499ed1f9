"""Views, cuts and the ways to find things in the window."""
import itertools
import json
import tempfile
import unittest
from pathlib import Path

from driver import ROOT, Window


def names(window):
    return [control["name"] for control in window.state["controls"]]


def direction(window):
    offset = [eye - target for eye, target in zip(window.state["eye"], window.state["target"])]
    return [round(x / max(map(abs, offset)), 6) for x in offset]


class Views(unittest.TestCase):
    def open_hut(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        blocks = {"floor": ([0, -0.1, 0], [8, 0.2, 8]), "roof": ([0, 3.1, 0], [8, 0.2, 8]), "wall": ([0, 1.5, -3.9], [8, 3, 0.2]),
                  "crate": ([2, 0.5, 2], [1, 1, 1])}
        scene = Path(scratch.name, "hut.json")
        scene.write_text(json.dumps({"camera": {"position": [1, 14, 5], "target": [0, 0, 0]}, "objects": [
            {"name": name, "model": "cube", "position": position, "scale": scale} for name, (position, scale) in blocks.items()]}))
        window = Window(scene)
        self.addCleanup(window.close)
        return window

    def test_a_click_under_a_cut_roof_hits_the_floor(self):
        window = self.open_hut()
        window.click((-1, 0, 1), "Cut", "Cut the roof off", (-1, 0, 1), "axis Y", (-2, 0, -2), (2, 1, 2))
        window.set("Cut at", 3.5)
        window.click((-2, 0, -2))
        self.assertEqual([hit["object"] for hit in window.hits()], ["roof", "floor", "floor", "crate", "roof"])
        window.key("alt+r", "alt+r")
        window.click("Select", (-2, 0, 2))
        self.assertEqual(window.state["selection"], ["floor"])
        window.key("ctrl+a", "Delete")
        window.click("Cut", "Section across X")
        self.assertNotIn("Cut at", names(window))

    def test_the_axis_widget_and_blenders_keys(self):
        window = self.open_hut()
        window.click("Select", "axis X")
        self.assertEqual((window.state["orthographic"], direction(window), window.state["selection"]), (True, [1, 0, 0], []))
        window.click((2.5, 0.5, 2))
        self.assertEqual(window.state["selection"], ["crate"])
        for key, expected in (("KP_Home", [0, 1, 0]), ("KP_End", [0, 0, 1]), ("ctrl+KP_Next", [-1, 0, 0])):
            window.key(key)
            self.assertEqual(direction(window), expected, key)
        window.key("KP_Begin")
        self.assertFalse(window.state["orthographic"])

    def test_isolation_and_the_eye(self):
        window = self.open_hut()
        eye = window.state["eye"]
        window.click("crate", "Isolate", (2, 1, 2), "Isolate")
        self.assertEqual((window.state["eye"], window.state["undo"]), (eye, ""))
        window.click((2, 1, 2), "eye roof", (2, 1, 2))
        self.assertEqual([hit["object"] for hit in window.hits()], ["crate", "roof", "crate"])

    def test_the_gaps_view_says_how_far_a_collider_sticks_out(self):
        window = self.open_hut()
        window.click("crate", "Isolate", "Gaps")
        self.assertEqual([label for label in window.labels() if "sticks out" in label], [])
        window.click("Sphere", "axis Y")
        window.hover((2, 1, 2))
        # A sphere round a cube of 1 m has a radius of 86.6 cm.
        self.assertIn("Collider sticks out 36.6 cm", window.labels())


class OneTool(unittest.TestCase):
    def test_only_what_applies_takes_room(self):
        with Window(ROOT / "assets/models/kettle.obj") as window:
            self.assertEqual([tool for tool in window.state["tools"] if tool not in names(window)], ["Walk", "Hitboxes", "Robot"])
            height = window.state["viewport"][1]
            window.click("Profiler")
            self.assertLess(window.state["viewport"][1], height - 100)
            window.click("Profiler")
            self.assertEqual(window.state["viewport"][1], height)
            window.click("Experiments", "angle", "Open its scene")
            self.assertIn("Run", names(window))

    def test_the_search_finds_menu_items_and_the_buttons_of_other_tools(self):
        with Window(ROOT / "assets/models/kettle.obj") as window:
            window.key("F3")
            window.enter("top view")
            self.assertEqual(direction(window), [0, 1, 0])
            window.key("F3")
            window.enter("girth")
            self.assertEqual(window.state["tool"], "Measure")
            window.click("viewport")
            self.assertIn("Round the surface", window.state["texts"])
            window.key("F3")
            window.enter("merge parts")
            self.assertIn("By hand", window.state["texts"])

    def test_the_search_outlives_the_object_that_other_tools_worked_on(self):
        with Window(ROOT / "assets/scenes/walking.json") as window:
            window.click("×", "Check the level", (-1, 0, -3.5), "Throw", (-1, 0, 2), "Measure", "Ruler", (-1, 0, 2), (-2, 0, 2), "Cast", (-1, 0, 2))
            window.key("ctrl+a", "Delete", "F3")
            window.enter("undo")
            self.assertGreater(window.state["objects"], 10)

    def test_escape_closes_a_menu_and_help_opens_the_manual(self):
        with Window() as window:
            window.click("View")
            self.assertIn("Frame everything", names(window))
            window.key("Escape")
            self.assertNotIn("Frame everything", names(window))
            window.click("Help", "Manual", "Measuring a scan")
            self.assertIn("Kinds", window.state["texts"])
            window.key("Escape")
            self.assertNotIn("Start here", names(window))

    def test_the_file_dialog_has_places_and_makes_folders(self):
        with Window() as window:
            window.key("ctrl+shift+s")
            window.click("Working folder", "New folder")
            window.enter("new levels")
            window.click("Save##file")
            self.assertEqual([path.name for path in (window.folder / "new levels").iterdir()], ["playground.json"])

    def test_no_label_covers_another_at_any_scale(self):
        for size, scale in (((1280, 720), 1), ((1920, 1080), 2)):
            with Window(ROOT / "assets/scenes/grenade.json", size=size, scale=scale) as window:
                window.click("×", (0.7, 1.7, 2), "Arcs")
                self.assertGreater(len(window.labels()), 1)
                for a, b in itertools.combinations(window.state["labels"], 2):
                    self.assertTrue(any(a["max"][i] <= b["min"][i] or b["max"][i] <= a["min"][i] for i in (0, 1)), (a, b))


if __name__ == "__main__":
    unittest.main()
