import json
import tempfile
import unittest
from pathlib import Path

from driver import Window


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

    def test_a_save_asks_before_it_replaces_another_programs_changes(self):
        with tempfile.TemporaryDirectory() as folder:
            scene = Path(folder) / "scene.json"
            scene.write_text('{"tool": "Lasso", "objects": [{"model": "cube"}, {"model": "sphere"}]}')
            with Window(scene, folder=folder) as window:
                self.assertIn('"Lasso"', window.state["notices"][0])
                window.click("sphere")
                scene.write_text('{"objects": []}')
                window.key("Delete", "ctrl+s")
                window.click("Cancel##conflict")
                self.assertEqual(scene.read_text(), '{"objects": []}')
                window.key("ctrl+q")
                window.click("Save##leave")
                window.xdotool("mousemove", *window.place("Replace"), "click", 1)
                self.assertEqual(window.process.wait(60), 0)
            self.assertEqual([each["model"] for each in json.loads(scene.read_text())["objects"]], ["cube"])
            self.assertEqual(scene.with_suffix(".json.bak").read_text(), '{"objects": []}')

    def test_no_export_and_no_hit_log_spoils_a_file_of_the_scene(self):
        with tempfile.TemporaryDirectory() as folder:
            model, library = Path(folder) / "flake.obj", Path(folder) / "hits.csv"
            model.write_text("mtllib hits.csv\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
            library.write_text("newmtl paint\n")
            (Path(folder) / "picture.png").symlink_to(model)
            with Window(model, folder=folder) as window:
                self.assertIn("no hits are logged", window.state["notices"][0])
                window.click((0.2, 0.2, 0))
                window.key("F12")
                window.enter(f"{folder}/picture.png")
                window.key("Return")
                self.assertIn("would replace one of the inputs", window.state["notices"][-1])
            self.assertEqual(library.read_text(), "newmtl paint\n")
            self.assertTrue(model.read_bytes().startswith(b"mtllib"))


if __name__ == "__main__":
    unittest.main()
