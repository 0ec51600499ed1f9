import math
import os
import random
import tempfile
import unittest
from pathlib import Path

from driver import Window

# Those that would leave the scene, or take minutes under a sanitizer.
AVOIDED = {"Review a folder…", "File", "Samples", "Run", "Open its scene", "Spawn", "Compare", "Medium", "High", "Cost of each pixel's ray"}
KEYS = [*"12345werfgnthpq", "space", "Delete", "Escape", "Escape", "F1", "Return", "ctrl+d", "ctrl+d", "Delete", "ctrl+z", "ctrl+y", "ctrl+a"]


class Faults(unittest.TestCase):
    def test_unsaved_work_is_offered_back_after_a_crash(self):
        with tempfile.TemporaryDirectory() as folder:
            copies = Path(folder) / "config" / "hitlab" / "recovery"
            with Window(folder=folder) as window:
                window.click("ball")
                window.key("Delete")
                window.until(lambda: any(copies.glob("*/scene.json")))
                window.process.kill()
            (copies.parent / "settings.json").write_text('{"left_wid')
            with Window(folder=folder) as window:
                window.click("Recover")
                self.assertIn("11 objects", window.state["texts"])
                window.key("ctrl+q")
                window.xdotool("mousemove", *window.place("Discard"), "click", 1)
                self.assertEqual(window.process.wait(60), 0)
            self.assertEqual(list(copies.iterdir()), [])

    def test_a_minimised_or_tiny_window_comes_back(self):
        with Window() as window:
            window.xdotool("search", "--name", "hitlab$", "windowunmap", "--sync", "sleep", 0.3, "windowmap", "--sync", "windowfocus")
            for size in ((1, 1), (1280, 720)):
                window.act("search", "--name", "hitlab$", "windowsize", *size)
            window.click((0.3, 1.5, 2))
            self.assertEqual(window.state["selection"], ["kettle"])

    def test_random_input_and_then_undoing_everything(self):
        """scripts/stress runs this with 5,000 events, under AddressSanitizer."""
        rng = random.Random(int(os.environ.get("HITLAB_SEED", 1)))
        # The usual layout in a quarter of the pixels, which a software renderer draws that much faster.
        with Window(size=(640, 360), scale=0.5) as window:
            first = window.state["scene"]
            window.click("kettle")
            scenes = set()

            def somewhere():
                controls = [c["at"] for c in window.state["controls"] if c["name"] not in AVOIDED]
                x, y = rng.choice(controls) if controls and rng.random() < 0.6 else (rng.uniform(120, 475), rng.uniform(35, 215))
                return max(0, int(x)), max(0, int(y))

            for _ in range(int(os.environ.get("HITLAB_EVENTS", 150))):
                kind, (x, y) = rng.random(), somewhere()
                names = {control["name"] for control in window.state["controls"]}
                if kind < 0.4 and ("Close" in names or any(name.startswith("Cancel##") for name in names)):
                    command = ["key", "Escape"]
                elif kind < 0.55:
                    command = ["mousemove", x, y, "click", rng.choice([1] * 12 + [3, 4, 5])]
                elif kind < 0.8:
                    button, angle, reach = rng.choice([1, 1, 1, 2, 3]), rng.uniform(0, math.tau), rng.uniform(3, 40)
                    end = max(0, int(x + reach * math.cos(angle))), max(0, int(y + reach * math.sin(angle)))
                    window.act("mousemove", x, y, "mousedown", button, rest=False)
                    command = ["mousemove", *end, "mouseup", button]
                else:
                    command = ["key", rng.choice(KEYS)]
                window.act(*command, rest=False)
                scenes.add(window.state["scene"])
                if window.state["objects"] > 200:
                    window.act("key", "ctrl+z", rest=False)
            self.assertGreater(len(scenes), 3)

            window.key("Escape", "Escape")
            window.click("viewport", button=2)
            while window.state["undo"]:
                before = window.state["step"]
                window.key("ctrl+z")
                self.assertNotEqual(window.state["step"], before, window.state["texts"])
            self.assertEqual(window.state["scene"], first)


if __name__ == "__main__":
    unittest.main()
