"""What a new user meets before anything else."""
import signal
import subprocess
import time
import unittest
from pathlib import Path

from driver import ROOT, Window


def names(window: Window) -> list[str]:
    return [control["name"] for control in window.state["controls"]]


def is_shown(window: Window, start: str) -> bool:
    return any(text.startswith(start) for text in window.state["texts"])


class FirstMinute(unittest.TestCase):
    def test_the_first_row_hints_tooltips_and_panels(self) -> None:
        with Window() as window:
            column = [control for control in window.state["controls"] if control["at"][0] > 970 and control["at"][1] > 60]
            top = min(control["at"][1] for control in column)
            self.assertEqual([control["name"] for control in column if control["at"][1] == top], ["Raycast", "RaycastAll", "Linecast"])
            self.assertNotIn("Formula", names(window))

            window.hover("Linecast")
            window.until(lambda: is_shown(window, "The nearest hit between"))
            window.click("Linecast")
            x, y = window.place("Linecast")
            window.hover((x + 20, y + 1))
            time.sleep(0.6)
            window.key("shift")
            self.assertFalse(is_shown(window, "The nearest hit between"), "no tooltip covers what a click did")

            self.assertTrue(is_shown(window, "Click through the kettle's handle"))
            window.click("Select", "chair", "Inspector")
            self.assertFalse(is_shown(window, "Click through the kettle's handle"))
            self.assertLess(window.find("Relink…")[1], 710, "the Inspector's last control needs no scrolling")
            window.drag("object splitter", (1100, 500))
            self.assertAlmostEqual(window.find("object splitter")[1], 500, delta=3)
            window.click("View", "Size side panels by need")
            self.assertLess(window.find("object splitter")[1], 300)

            window.click("Collider", "For shots")
            self.assertLessEqual({"For contact", "Primitives", "Hulls", "Simplified"}, set(names(window)))
            window.key("Escape")
            window.click("kettle", "Fit")
            self.assertEqual(names(window).count("For contact"), 1, "a collider is chosen in one place")

    def test_shortcuts_on_cyrillic_and_french_layouts(self) -> None:
        # X11's numbers for the keys that a US keyboard labels D, Z, W and 2.
        d, z, w, two = 40, 52, 25, 11
        with Window(size=(640, 360), scale=0.5) as window:
            window.click("ball")
            for layout, undo in (("ru", z), ("fr", w)):
                subprocess.run(["setxkbmap", layout], env=window.environment, check=True)
                window.key("shift", f"ctrl+{d}")
                self.assertEqual(window.state["objects"], 13)
                window.key(f"ctrl+{undo}")
                self.assertEqual(window.state["objects"], 12)
                window.click("ball")
            window.key(f"0{two}")
            self.assertIn("Duplicate", names(window))

    def test_a_ctrl_click_during_a_slow_frame_keeps_its_ctrl(self) -> None:
        with Window(size=(640, 360), scale=0.5) as window:
            window.click("ball")
            window.process.send_signal(signal.SIGSTOP)
            try:
                window.xdotool("mousemove", *window.place("knot"), "keydown", "ctrl", "click", 1, "keyup", "ctrl")
            finally:
                window.process.send_signal(signal.SIGCONT)
            window.key("shift")
            self.assertEqual(sorted(window.state["selection"]), ["ball", "knot"])

    def test_at_200_percent_it_opens_at_twice_the_pixels(self) -> None:
        for screen, expected in (((2600, 1500), "2560x1440"), ((1600, 900), "1600x900")):
            with self.subTest(screen=screen), Window(size=screen, desktop={"GDK_SCALE": "2"}) as window:
                geometry = subprocess.check_output(["xdotool", "search", "--name", "hitlab$", "getwindowgeometry"], env=window.environment, text=True)
                self.assertIn(expected, geometry)
                for name in ("Collider style", "Step", "Draw order", "Search commands   F3"):
                    self.assertTrue(all(0 < at < size for at, size in zip(window.find(name), screen)), name)

    def test_effects_stop_when_nobody_touches_the_window(self) -> None:
        def draws_within_a_second(path: Path) -> bool:
            written = path.stat().st_mtime_ns
            time.sleep(1)
            return path.stat().st_mtime_ns != written

        with Window(ROOT / "assets/scenes/draw_order.json", size=(640, 360), scale=0.5) as window:
            window.hover("viewport")
            self.assertTrue(any(draws_within_a_second(window.map) for _ in range(3)))
            window.until(lambda: not draws_within_a_second(window.map), seconds=60)


if __name__ == "__main__":
    unittest.main()
