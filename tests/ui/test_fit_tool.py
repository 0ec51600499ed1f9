import json
import unittest

from driver import ROOT, Window


def score(window):
    """The agreement in percent, and the number of parts."""
    words = next(text for text in window.state["texts"] if "of shots agree" in text).split()
    return float(words[0][:-1]), int(words[-2])


class FitTool(unittest.TestCase):
    def test_fit_edit_undo_and_export(self):
        with Window(ROOT / "assets/models/chair.obj") as window:
            window.click("Fit", "Boxes##fit")
            fitted, parts = score(window)
            self.assertGreater(fitted, 97)

            window.click("By hand", (0, 0.47, 0.1))
            x, y = window.pixel((0, 0.445, 0.015))
            window.drag((x, y), (x + 60, y - 60))
            self.assertLess(score(window)[0], fitted - 10)
            window.key("ctrl+z")
            self.assertEqual(score(window), (fitted, parts))
            window.key("Delete")
            self.assertEqual(score(window)[1], parts - 1)
            window.key("ctrl+z")

            window.click("Export…", "Unity")
            window.enter(str(window.folder / "out.json"))
            self.assertEqual(len(json.loads((window.folder / "out.json").read_text())["unity"]["parts"]), parts)

    def test_compare_and_apply(self):
        with Window(ROOT / "tests/fixtures/wedge.obj") as window:
            window.click("Fit", "Compare")
            self.assertTrue(any(text.startswith("Use ") and "hitlab's engine" in text for text in window.state["texts"]))
            window.click("point 0")
            self.assertLess(score(window)[0], 20)


if __name__ == "__main__":
    unittest.main()
