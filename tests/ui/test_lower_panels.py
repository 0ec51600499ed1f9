import json
import unittest

from driver import ROOT, Window

THROUGH_THE_HANDLE = (0.3, 1.5, 2)


class LowerPanels(unittest.TestCase):
    def test_other_hit_tests_are_held_against_the_exact_one(self):
        with Window() as window:
            window.click("Other ways to hit-test")
            for method, difference in (("Brute", None), ("Depth", "Missed: kettle"), ("Screen", None)):
                window.click(method, THROUGH_THE_HANDLE)
                self.assertIn(difference or "It agrees with the exact query", window.state["texts"])
            window.click("Formula", THROUGH_THE_HANDLE)
            self.assertTrue(any(text.startswith("False hits") for text in window.state["texts"]))
            window.click(THROUGH_THE_HANDLE, button=3)
            self.assertIn("4 hits, first kettle", window.state["texts"])
            window.click("Raycast", THROUGH_THE_HANDLE)
            self.assertIn("Hit kettle", window.state["texts"])

    def test_profiler_bodies_and_an_experiment_that_draws(self):
        with Window() as window:
            window.click("Profiler", "Step", "Step", "Pause##profiler")
            self.assertTrue(any(text.startswith("0.02 s") for text in window.state["texts"]))
            window.click("Export trace…")
            window.key("Return")
            names = {event["name"] for event in json.loads((window.folder / "trace.json").read_text())["traceEvents"]}
            self.assertLessEqual({"Frame", "Physics step", "Scene"}, names)
            window.click("Frames")
            self.assertTrue(any(text.startswith("Scopes of frame") for text in window.state["texts"]))

            window.click("Reset", "Experiments", "picking", "Run", "Table")
            self.assertNotIn("Physics step", window.state["texts"])
            self.assertIn("depth buffer", window.state["texts"])
            window.click("Open its scene")
            self.assertIn("1,001 objects", window.state["texts"])

    def test_an_effect_follows_its_target(self):
        with Window(ROOT / "assets" / "scenes" / "draw_order.json") as window:
            window.click("Animate", "kettle")
            self.assertEqual(window.shown("Its queues"), "3001 to 3004")
            window.click("stage")
            window.set("Depth", 9)
            window.click("kettle")
            self.assertEqual(window.shown("Its queues"), "3003 to 3006")
            window.click("Show inventory")
            self.assertEqual(window.shown("Its queues"), "2000 to 2000")
            window.key("ctrl+z", "ctrl+z")
            self.assertEqual(window.shown("Its queues"), "3001 to 3004")
            window.click("call 1")
            self.assertIn("2 draw calls", window.state["texts"], "the sky, and its highlight")


if __name__ == "__main__":
    unittest.main()
