import json
import math
import unittest

from driver import Window

THROUGH_THE_HANDLE = (0.3, 1.5, 2)


class CastTool(unittest.TestCase):
    def test_click_swap_and_click_again(self):
        with Window() as window:
            window.click(THROUGH_THE_HANDLE)
            (hit,) = window.hits()
            self.assertEqual(hit["object"], "kettle")
            self.assertAlmostEqual(float(hit["pz"]), 2 + 0.62 * 1.25)
            self.assertLess(math.dist(window.pixel([float(hit[k]) for k in ("px", "py", "pz")]), window.pixel(THROUGH_THE_HANDLE)), 1.5)
            self.assertEqual(window.state["selection"], ["kettle"])
            self.assertIn("Collider in the air", window.state["texts"])

            window.click("RaycastAll", THROUGH_THE_HANDLE)
            self.assertEqual([h["object"] for h in window.hits() if h["ray"] == "1"], ["kettle", "ball", "house", "ground"])

            window.click("Mesh")
            window.until(lambda: "→" in window.shown("at the selection"))
            window.click("Raycast", THROUGH_THE_HANDLE)
            self.assertEqual([h["object"] for h in window.hits() if h["ray"] == "2"], ["ball"])
            window.click("Hit log", "hit 1")
            self.assertEqual(window.state["selection"], ["kettle"])

            # A drag orbits, and is no click.
            eye = window.state["eye"]
            window.drag((500, 400), (600, 400))
            self.assertGreater(math.dist(eye, window.state["eye"]), 1)
            self.assertEqual(len(window.hits()), 6)

    def test_a_linecast_takes_a_click_on_each_end_and_hits_neither(self):
        near, far = (2, 0, 1), (2, 0, 2)
        with Window() as window:
            window.click("×", "Linecast", near)
            self.assertEqual((window.labels(), window.hits()), (["A"], []))
            window.click(far)
            self.assertIn("No hit", window.state["texts"])
            self.assertLessEqual({"A", "B"}, set(window.labels()))
            window.drag(far, (-2, 0, 2.6))
            self.assertIn("Hit kettle", window.state["texts"])

    def test_spawn_move_save_and_a_bad_file(self):
        with Window() as window:
            window.key("ctrl+n")
            window.click("Spawner", "Spawn")
            self.assertIn("101 objects", window.state["texts"])
            window.click("Clear", "One prefab", "Grid")
            window.set("Count", 1)
            window.click("Spawn", "Select", (0, 0.3, 0))
            self.assertEqual(window.state["selection"], ["cube[0]"])
            x, y = window.pixel((0, 0, 0))
            window.drag((x, y - 50), (x, y - 120))
            window.key("ctrl+s")
            window.enter("mine")
            (group,) = json.loads((window.folder / "mine.json").read_text())["objects"]
            position = group["children"][0]["position"]
            self.assertEqual((position[0], position[1] > 0.1, position[2]), (0, True, 0))

            (window.folder / "bad.obj").write_text("v 1 2\n")
            window.key("ctrl+o")
            window.enter("bad.obj")
            self.assertIn("vertex needs three numbers, line 1", window.state["notices"][-1])
            self.assertIn("2 objects", window.state["texts"])


if __name__ == "__main__":
    unittest.main()
