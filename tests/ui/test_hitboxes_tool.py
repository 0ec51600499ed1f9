import json
import shutil
import tempfile
import unittest
from pathlib import Path

from driver import ROOT, Window

SAMPLE = ROOT / "assets/scenes/hitboxes.json"
# The middle of the head, standing and at the bottom of the crouch.
STANDING, CROUCHED = (0, 1.68, 0.03), (0, 1.14, 0.13)


def says(window, words):
    return any(words in text for text in window.state["texts"])


def percent(window, label):
    return float(window.shown(label).rstrip("%"))


class HitboxesTool(unittest.TestCase):
    def test_a_clip_is_scrubbed_and_a_click_on_the_head_reads_head(self):
        with Window(SAMPLE) as window:
            window.click("×", "Fit##hitboxes")
            self.assertGreater(percent(window, "Agree"), 85)
            window.click("Cast", "Clip", "Crouch")
            x, y = window.find("Time")
            window.drag((x - 100, y), (x, y))
            window.click(STANDING)
            self.assertTrue(says(window, "No hit"))
            window.click(CROUCHED)
            self.assertTrue(says(window, "Hit figure: head"), window.state["texts"])
            window.click("Hit log")
            self.assertIn("head", window.state["texts"])
            window.click("Hit log")
            # The shot is cast again as the figure stands up.
            window.drag((x, y), (x - 400, y))
            self.assertFalse(says(window, "Hit figure: head"))

    def test_a_part_is_edited_in_the_worst_frame_and_the_scene_keeps_it(self):
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(ROOT / "assets/models/figure.glb", folder)
            scene = Path(folder, "scene.json")
            scene.write_text(SAMPLE.read_text().replace("../models/", ""))
            with Window(scene, folder=folder) as window:
                window.click("×", "Fit##hitboxes")
                window.click("Scores", "Clips")
                window.act("mousemove", *window.place("Clips"), "click", "--repeat", 8, 5)
                window.click("Wave", "Clips")
                self.assertTrue(says(window, "Shots over 2 clips"))
                before = percent(window, "Agree")
                window.click("Worst frame")
                window.click("Gaps", "Clip", "Crouch")
                window.set("Time", 1.2)
                window.click(CROUCHED)
                window.type_into("Part name", "skull")
                window.set("Position, m##part y", 2.2)
                window.key("Escape")
                self.assertLess(percent(window, "Agree"), before - 3)
                window.act("keydown", "ctrl")
                window.key("s")
                window.act("keyup", "ctrl")
            (figure,) = json.loads(scene.read_text())["objects"]
            self.assertEqual(figure["animation"]["clip"], "Crouch")
            self.assertEqual(figure["hitboxes_for"]["skipped_clips"], ["Wave"])
            self.assertEqual([part["bone"] for part in figure["collider"]["parts"] if part["name"] == "skull"], ["head"])

    def test_a_ragdoll_falls_is_shot_and_stands_up(self):
        with Window(SAMPLE) as window:
            window.click("×", "Fit##hitboxes", "Joints")
            self.assertTrue(window.shown("Joints").startswith("4 hinges"), window.state["texts"])
            window.click("Shoot", STANDING)
            self.assertTrue(says(window, "At rest after"), window.state["texts"])
            window.click("Stand up", "Let it fall")
            self.assertTrue(says(window, "At rest after"))
            window.key("Escape")
            window.click("Cast", STANDING)
            self.assertTrue(says(window, "Hit figure: head"), window.state["texts"])

    def test_clips_are_added_and_a_zone_is_changed_and_the_scene_keeps_both(self):
        with tempfile.TemporaryDirectory() as folder:
            for name in ("figure.glb", "more.glb"):
                shutil.copy(ROOT / "assets/models/figure.glb", Path(folder, name))
            scene = Path(folder, "scene.json")
            scene.write_text(SAMPLE.read_text().replace("../models/", ""))
            with Window(scene, folder=folder) as window:
                window.click("×", "Fit##hitboxes", "Clip", "Rest pose", STANDING)
                window.type_into("Zone", "critical")
                window.key("Escape")
                window.click("Add clips")
                window.enter(f"{folder}/more.glb")
                self.assertTrue(says(window, "figure has 6 clips now"), window.state["texts"])
                window.act("keydown", "ctrl")
                window.key("s")
                window.act("keyup", "ctrl")
            saved = json.loads(scene.read_text())
            (figure,) = saved["objects"]
            self.assertEqual((saved["version"], figure["import"]["clips"]), (3, ["more.glb"]))
            self.assertEqual([part["bone"] for part in figure["collider"]["parts"] if part["zone"] == "critical"], ["head"])

    def test_a_crowd_plays_and_its_costs_are_compared(self):
        with Window(SAMPLE) as window:
            window.click("×", "Fit##hitboxes", "Crowd")
            window.act("mousemove", *window.place("Crowd"), "click", "--repeat", 8, 5)
            window.set("Count", 12)
            window.click("Compare costs")
            self.assertTrue(says(window, "Skinned mesh") and says(window, "One capsule"))
            window.click("Spawn##crowd", "Pause##clip")
            self.assertTrue(says(window, "figure[11]") or says(window, "14 objects"), window.state["texts"])


if __name__ == "__main__":
    unittest.main()
