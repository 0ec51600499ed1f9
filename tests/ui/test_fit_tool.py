import json
import math
import unittest

from driver import ROOT, Window

CHAIR = ROOT / "assets/models/chair.obj"
PASSES = "Passes every check"


def agreement(window):
    return float(window.shown("Shots that agree")[:-1])


def verdict(window):
    return next(text for text in window.state["texts"] if text == PASSES or text.startswith("Fails: "))


def saved_parts(window):
    """The active object's parts, as a collider file has them."""
    path = window.folder / f"collider {window.state['marks']}.json"
    window.click("Export…", "Collider file")
    window.enter(str(path))
    return json.loads(path.read_text())["parts"]


def scene(window, *objects):
    path = window.folder / "level.json"
    path.write_text(json.dumps({"tool": "fit", "objects": objects}))
    window.key("ctrl+o")
    window.enter(str(path))


class FitTool(unittest.TestCase):
    def test_fits_for_contact_with_one_dial(self):
        with Window(CHAIR) as window:
            window.click("Fit", "Fit##run")
            self.assertEqual(verdict(window), PASSES)
            window.type_into("Ignore detail under", "900mm")
            self.assertEqual(window.shown("Ignore detail under"), "90 cm")
            self.assertRegex(window.shown("Parts"), r"^1 \w+$")
            window.click("Auto")
            self.assertNotRegex(window.shown("Parts"), r"^1 \w+$")

    def test_fit_for_shots_edit_undo_and_export(self):
        with Window(CHAIR) as window:
            window.click("Fit", "For shots", "Boxes")
            fitted, parts = agreement(window), int(window.shown("Parts").split()[0])
            self.assertGreater(fitted, 97)

            window.click((0, 0.47, 0.1))
            x, y = window.pixel((0, 0.445, 0.015))
            window.drag((x, y), (x + 60, y - 60))
            window.key("Escape")
            self.assertLess(agreement(window), fitted - 10)
            window.key("ctrl+z")
            self.assertEqual(agreement(window), fitted)
            window.click((0, 0.47, 0.1))
            window.key("Delete")
            self.assertEqual(window.shown("Parts"), f"{parts - 1} boxes")
            window.key("ctrl+z")

            window.click("Export…", "Unity")
            window.enter(str(window.folder / "out.json"))
            self.assertEqual(len(json.loads((window.folder / "out.json").read_text())["unity"]["parts"]), parts)

    def test_a_level_is_fitted_once_for_each_model(self):
        with Window(CHAIR) as window:
            scene(window, *({"model": str(CHAIR), "position": [x, 0, 0]} for x in range(3)), {"model": "cube"})
            window.click("Fit everything")
            self.assertIn("Fitted 2 models for 4 objects", window.state["notices"])

    def test_offers_to_read_a_model_as_millimetres(self):
        with Window(CHAIR) as window:
            model = window.folder / "bracket.obj"
            model.write_text("v 0 0 0\nv 800 0 0\nv 0 600 0\nv 0 0 500\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
            scene(window, {"model": "bracket.obj"})
            self.assertEqual(window.shown("Ignore detail under"), "30 cm")
            window.click("Read it as millimetres")
            self.assertEqual(window.shown("Ignore detail under"), f"{7.5 * math.hypot(0.8, 0.6, 0.5):.3g} cm")
            self.assertFalse(any("millimetres" in text for text in window.state["texts"]))

    def test_a_level_in_centimetres_on_its_side_is_fixed_with_a_click_each(self):
        with Window(CHAIR) as window:
            model = window.folder / "yard.obj"
            model.write_text("v -900 -900 0\nv 900 -900 0\nv 900 900 0\nv -900 900 0\nv 900 900 250\nf 1 2 3 4\nf 3 5 4\n")
            window.key("ctrl+o")
            window.enter(str(model))
            self.assertEqual(len(window.state["notices"]), 2)
            window.click("Stand it up", "Read it as centimetres", "Inspector")
            self.assertEqual(window.shown("Size"), "18 × 2.5 × 18 m")
            self.assertFalse(any("looks as if" in notice for notice in window.state["notices"]))

    def test_compare_and_apply(self):
        with Window(ROOT / "tests/fixtures/wedge.obj") as window:
            window.click("Fit", "For shots", "Primitives", "Compare")
            self.assertTrue(any(text.startswith("Use ") and "hitlab's engine" in text for text in window.state["texts"]))
            window.click("point 0")
            self.assertLess(agreement(window), 20)


class ReportCard(unittest.TestCase):
    def test_a_failed_check_is_shown_where_it_fails_and_in_real_units(self):
        too_high = {"parts": [{"type": "box", "center": [0, 0.1, 0], "size": [1, 1.2, 1]}]}
        with Window(CHAIR) as window:
            scene(window, {"model": "cube", "position": [5, 0, 0], "scale": [2, 2, 2], "collider": too_high})
            self.assertEqual(verdict(window), "Fails: gap, top, floors")
            self.assertTrue(window.shown("Gap").startswith("40 cm"), window.shown("Gap"))
            window.click("check Gap")
            x, y, z = window.state["target"]
            self.assertAlmostEqual(y, 1.4, delta=0.02)
            self.assertLess(max(abs(x - 5), abs(z)), 1.01)

    def test_dropping_shows_whether_it_stands_and_changes_nothing(self):
        with Window(CHAIR) as window:
            scene(window, {"model": "cylinder"})
            before = window.state["scene"]
            self.assertIn("stands", verdict(window))
            window.click("Drop test")
            self.assertIn("It falls over.", window.state["texts"])
            self.assertEqual((window.state["scene"], window.state["undo"]), (before, ""))
            window.click("Fit##run", "Drop test")
            self.assertIn("It stands level on the ground.", window.state["texts"])


class ByHand(unittest.TestCase):
    def test_type_straighten_and_mirror_a_part(self):
        with Window(CHAIR) as window:
            scene(window, {"model": "cube", "collider": "none"})
            window.click("Wrap piece", "Cylinder##new", (0, 0, 0.5))
            window.type_into("Part name", "left <leg>")
            for field, value in (("Position, m##part x", 0.3), ("Position, m##part y", 0), ("Size, m##part z", 0.25),
                                 ("Size, m##part y", 0.8), ("Rotation, °##part z", 80)):
                window.set(field, value)
            window.click("Mirror", "right <leg>", "Straighten")
            left, right = saved_parts(window)
            self.assertEqual([(part["type"], part["name"], part["radius"]) for part in (left, right)],
                             [("cylinder", "left <leg>", 0.125), ("cylinder", "right <leg>", 0.125)])
            reach = 0.4 * math.sin(math.radians(80)), 0.4 * math.cos(math.radians(80))
            self.assertLess(math.dist(left["b"], (0.3 - reach[0], reach[1], 0)), 1e-9)
            for end, x in zip(sorted((right["a"], right["b"])), (-0.7, 0.1)):
                self.assertLess(math.dist(end, (x, 0, 0)), 1e-9)


if __name__ == "__main__":
    unittest.main()
