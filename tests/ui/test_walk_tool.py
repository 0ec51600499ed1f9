import json
import re
import unittest

from driver import ROOT, Window

YARD = ROOT / "assets/scenes/walking.json"


def feet(window):
    return [float(x) for x in re.findall(r"-?[\d.]+", window.shown("Feet"))]


def says(window, words):
    return any(words in text for text in window.state["texts"])


class WalkTool(unittest.TestCase):
    def test_the_player_is_driven_into_a_narrow_door_and_told_why(self):
        with Window(YARD) as window:
            window.click("×", "Place", (1.45, 0, 1.5))
            self.assertAlmostEqual(feet(window)[0], 1.45, delta=0.03)
            eye = window.state["eye"]
            window.click("Behind")
            window.act("keydown", "w", rest=False)
            window.until(lambda: says(window, "Too wide"))
            window.act("keyup", "w")
            self.assertTrue(says(window, "by 10 cm: the opening is 50 cm"), window.state["texts"])
            window.key("space")
            self.assertTrue(says(window, "does not jump"))
            window.set("Jump", 0.5)
            window.act("key", "space", rest=False)
            window.until(lambda: feet(window)[1] > 0.1)
            window.until(lambda: window.state["at_rest"])
            self.assertAlmostEqual(feet(window)[1], 0, delta=0.01)

            window.click("Eyes", "Shoot", "viewport")
            self.assertAlmostEqual(window.state["eye"][1], 1.62, delta=0.01)
            self.assertEqual(window.hits()[-1]["object"], "north wall")
            window.click("Free")
            self.assertEqual(window.state["eye"], eye)

    def test_findings_are_fixed_or_ignored_and_the_scene_keeps_that(self):
        with Window(YARD) as window:
            window.click("×", (-2, 0, -3.5))
            self.assertTrue(says(window, "m to walk"))
            window.click("Check the level")
            self.assertEqual(window.shown("Check"), "2 errors, 4 warnings")
            window.click("finding narrow")
            self.assertAlmostEqual(window.state["target"][0], 1.25, delta=0.01)
            self.assertTrue(says(window, "No local fix"))
            window.click("ignore narrow", "Ignore…", "Every fall", "finding crack")
            self.assertEqual(window.find("fix"), window.find("Plug it"))
            window.click("Watch", "fix")
            self.assertEqual(window.shown("Check"), "3 warnings, 2 ignored")
            window.click("show ignored")
            for kind in ("ghost", "invisible", "snag"):
                window.click(f"finding {kind}", "fix")
            self.assertEqual(window.shown("Check"), "Nothing is wrong, 2 ignored")
            window.key("ctrl+shift+s")
            window.enter(str(window.folder / "yard.json"))
            saved = json.loads((window.folder / "yard.json").read_text())["walk"]
            self.assertEqual([ignored["kind"] for ignored in saved["meant"] + saved["meant_rules"]], ["narrow", "fall"])

    def test_a_capsule_is_cast_and_pinned(self):
        with Window(YARD) as window:
            window.click("×", "Cast", "CapsuleCast")
            window.set("Radius", 0.3)
            window.set("Height", 1.8)
            window.click((1.25, 1, 0))
            self.assertIn(window.hits()[-1]["object"], ("middle screen", "east screen"))
            self.assertTrue(says(window, "Clipped by its side"))
            window.click("Options and pins", "Pin this cast")
            window.key("ctrl+shift+s")
            window.enter(str(window.folder / "yard.json"))
            pin, = json.loads((window.folder / "yard.json").read_text())["pinned_shapes"]
            self.assertAlmostEqual(pin["height"], 1.8)


if __name__ == "__main__":
    unittest.main()
