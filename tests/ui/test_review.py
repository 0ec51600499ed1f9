import csv
import json
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from driver import HITLAB, ROOT, Window


def tiles(window):
    return [control["name"][5:] for control in window.state["controls"] if control["name"].startswith("tile ")]


def summary(window):
    return next(text for text in window.state["texts"] if " models: " in text)


class Review(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.props = self.folder / "props"
        self.props.mkdir()
        for model in ("assets/models/chair.obj", "assets/models/samples.mtl", "tests/fixtures/wedge.obj"):
            shutil.copy(ROOT / model, self.props)
        (self.props / "torn.obj").write_text("v 1 2")

    def test_choose_edit_export_and_come_back(self):
        with Window(self.props, folder=self.folder) as window:
            self.assertEqual(tiles(window), ["torn.obj", "chair.obj", "wedge.obj"])
            self.assertEqual(summary(window), "3 models: 1 has no collider, 2 pass")
            window.click("tile wedge.obj", "Sphere")
            self.assertEqual(tiles(window), ["torn.obj", "wedge.obj", "chair.obj"])

            window.click("check Gap", "sphere 0")
            self.assertEqual(window.state["selection"], ["wedge"])
            window.type_into("Part name", "ball")
            window.click("Accept", "tile chair.obj")
            window.key("Return")
            decided = "3 models: 1 has no collider, 1 falls short, 1 passes, 2 are accepted"
            self.assertEqual(summary(window), decided)

            window.click("Export all…", "Godot 4")
            window.enter(str(self.folder / "godot"))
            self.assertIn('name="ball"', (self.folder / "godot/wedge.collider.tscn").read_text())
            self.assertIn("Exported 2 colliders to godot", window.state["notices"])

        with Window(folder=self.folder) as window:
            window.click("File", "Review a folder…")
            window.enter(str(self.props))
            self.assertEqual(summary(window), decided)

        (self.props / "torn.obj").unlink()
        batch = subprocess.run([HITLAB, "fit", self.props, "--for", "contact", "--out-dir", self.folder / "unity", "--to", "unity"],
                               capture_output=True, check=True)
        self.assertEqual([json.loads(batch.stdout)[count] for count in ("fitted", "exported")], [0, 2])
        rows = csv.DictReader((self.folder / "unity/summary.csv").read_text().splitlines())
        self.assertEqual([(row["model"], row["passes"], row["accepted"]) for row in rows],
                         [("wedge.obj", "false", "true"), ("chair.obj", "true", "true")])

    def test_search_select_many_and_set_them_at_once(self):
        for name in ("barrel", "bottle", "crate"):
            shutil.copy(ROOT / f"assets/models/props/{name}.obj", self.props)

        def stored(name):
            return json.loads((self.props / f".hitlab/fits/{name}.obj.json").read_text())

        with Window(self.props, folder=self.folder) as window:
            window.type_into("Search the models", "CRATE pass")
            self.assertEqual(tiles(window), ["crate.obj"])
            window.type_into("Search the models", "b*.obj")
            self.assertEqual(tiles(window), ["barrel.obj", "bottle.obj"])
            window.key("ctrl+a")
            self.assertIn("2 models selected", window.state["texts"])
            window.click("Cylinders##allowed", "Moving")
            for name in ("barrel", "bottle"):
                self.assertEqual((stored(name)["settings"]["body"], stored(name)["parts"][0]["type"]), ("moving", "hull"))
            self.assertNotIn("body", stored("crate")["settings"])
            window.click("Undo")
            self.assertEqual([("body" in stored(name)["settings"], stored(name)["own_settings"]) for name in ("barrel", "bottle")], [(False, True)] * 2)

    def test_keys_do_not_reach_the_scene_behind_the_sheet(self):
        with Window(self.props / "chair.obj", folder=self.folder) as window:
            before = window.state["scene"]
            window.key("ctrl+shift+o")
            window.enter(str(self.props))
            window.key("Delete", "ctrl+d", "Right", "Return")
            self.assertEqual(window.state["scene"], before)
            self.assertIn("1 is accepted", summary(window))
            window.key("ctrl+z")
            self.assertNotIn("accepted", summary(window))
            window.click("Close the review")
            self.assertEqual(tiles(window), [])


if __name__ == "__main__":
    unittest.main()
