"""The real window of the unpacked zip, under Wine. See scripts/test windows."""
import json
import math
import os
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from driver import HITLAB_ASSETS, Window


def end_wine():
    """Wine stays on the first display that it sees, and each window gets a new display."""
    subprocess.run(["wineserver", "--kill"])
    subprocess.run(["wineserver", "--wait"])


def set_dots_per_inch(value):
    subprocess.run(["wine", "reg", "add", r"HKCU\Control Panel\Desktop", "/v", "LogPixels", "/t", "REG_DWORD", "/d", str(value), "/f"],
                   check=True, capture_output=True, env={k: v for k, v in os.environ.items() if k != "DISPLAY"})
    end_wine()


def answer_dialog(window, title, path):
    """The window is blocked while the system's dialog is open."""
    # A search fails if Wine drops a window meanwhile, as it does while it makes the dialog.
    focus = ["xdotool", "search", "--onlyvisible", "--name", title, "windowfocus", "--sync"]
    window.until(lambda: subprocess.run(focus, env=window.environment, capture_output=True).returncode == 0, seconds=60)
    time.sleep(1)
    # Whether Wine selects a suggested name depends on how the dialog got the focus.
    window.xdotool("key", "Home", "shift+End", "type", "--delay", 60, path)
    window.xdotool("key", "Return")


class UnderWine(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="hitlab 测试 ")
        self.addCleanup(scratch.cleanup)
        self.addCleanup(end_wine)
        self.folder = Path(scratch.name)

    def test_a_click_hits_what_the_same_ray_hits_on_linux(self):
        model = shutil.copy(HITLAB_ASSETS / "models/kettle.obj", self.folder / "水壶 1.obj")
        with Window(model, folder=self.folder) as window:
            window.click((0, 0.5, 0))
            [hit] = window.hits()
            eye = window.state["eye"]
        self.assertEqual(hit["object"], "水壶 1")
        ray = [*eye, *(float(hit["p" + axis]) - start for axis, start in zip("xyz", eye))]
        cast = subprocess.check_output([os.environ["HITLAB_LINUX"], "cast", model, "--rays", "-"], input=",".join(map(repr, ray)), text=True)
        self.assertAlmostEqual(float(cast.splitlines()[1].split(",")[2]), float(hit["distance"]), delta=1e-9)

    def test_the_systems_dialog_opens_and_saves(self):
        shutil.copy(HITLAB_ASSETS / "models/kettle.obj", self.folder / "my pot.obj")
        with Window(folder=self.folder) as window:
            window.xdotool("key", "ctrl+o")
            answer_dialog(window, "Open a scene or a model", "my pot.obj")
            window.until(lambda: window.state["objects"] == 1 and window.state["at_rest"], seconds=60)
            window.xdotool("search", "--name", "hitlab$", "windowfocus", "--sync", "key", "ctrl+s")
            answer_dialog(window, "Save scene", "my scene")
            window.until((self.folder / "my scene.json").exists, seconds=60)
        self.assertEqual(json.loads((self.folder / "my scene.json").read_text())["objects"][0]["model"], "my pot.obj")

    def test_export_all_makes_the_folder_that_it_suggests(self):
        (self.folder / "道具").mkdir()
        shutil.copy(HITLAB_ASSETS / "models/props/crate.obj", self.folder / "道具")
        with Window("道具", folder=self.folder) as window:
            window.click("Export all…")
            window.xdotool("mousemove", *window.place("Godot 4"), "click", 1)
            answer_dialog(window, "Export all into a folder", ".")
            window.until((self.folder / "道具_colliders/crate.collider.tscn").exists, seconds=60)

    def test_letters_are_text_in_a_field_and_shortcuts_elsewhere(self):
        with Window(HITLAB_ASSETS / "models/kettle.obj", folder=self.folder) as window:
            window.click("Inspector")
            eye = window.state["eye"]
            window.act("mousemove", *window.place("viewport"), "click", 5)
            far = window.state["eye"]
            window.click("Name")
            window.key("End")
            window.enter(" of coffee")
            self.assertIn("kettle of coffee", [control["name"] for control in window.state["controls"]])
            self.assertEqual(window.state["eye"], far)
            window.key("f")
            self.assertLess(math.dist(window.state["eye"], eye), math.dist(far, eye) / 2)

    def test_it_takes_the_displays_scale(self):
        def width_at(dots_per_inch):
            set_dots_per_inch(dots_per_inch)
            with Window(size=(1920, 1080), folder=self.folder, desktop={"HITLAB_PROGRAM": "hitlab.exe"}) as window:
                width = window.state["viewport"][0]
                end_wine()
                return width

        self.assertAlmostEqual(width_at(120) / width_at(96), 1.25, delta=0.02)


if __name__ == "__main__":
    unittest.main()
