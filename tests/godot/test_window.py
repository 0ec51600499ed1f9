"""The window on a Godot scene."""
import shutil
import sys
import unittest

from godot import ROOT, SAMPLE, Project, ProjectTest

sys.path.insert(0, str(ROOT / "tests/ui"))
from driver import Window


class InTheWindow(ProjectTest):
    def test_a_collider_goes_back_after_a_question_and_the_scene_follows_its_files(self) -> None:
        shutil.rmtree(self.project.folder)
        project = Project(self.project.folder, SAMPLE)
        yard, barrel = project.folder / "yard.tscn", (3, 0.6, 1.85)
        before = yard.read_text()
        with Window(yard) as window:
            window.click(barrel)
            self.assertEqual(window.hits()[-1]["object"], "Barrel")
            window.click("Barrel", "Collider", "Hull", "Write back…")
            self.assertIn("Barrel: 1 shape changed", window.state["texts"])
            window.click("Cancel##write back")
            self.assertEqual(yard.read_text(), before)

            window.click("Write back…", "Write", "Inspector")
            self.assertIn("Follows yard.tscn", window.state["texts"])
            self.assertEqual([line for line in before.splitlines() if line not in yard.read_text()],
                             ['[sub_resource type="BoxShape3D" id="too_large"]', "size = Vector3(1.8, 1.2, 1.8)",
                              "transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0.6, 0)", 'shape = SubResource("too_large")'])
            window.click(barrel)
            self.assertAlmostEqual(float(window.hits()[-1]["pz"]), 1.85, delta=0.03)

            # Godot saves an import's options, and the scene itself stays as it is.
            objects = window.state["objects"]
            project.import_options("models/crate.glb", _subresources=b'{"nodes": {"PATH:crate": {"generate/physics": true}}}')
            window.until(lambda: window.state["objects"] > objects, seconds=120)
            window.click((-2, 0.8, 2.5))
            self.assertEqual(window.hits()[-1]["object"], "Crate/crate/StaticBody3D")

            window.click("File", "Godot", "Install the add-on…")
            window.enter("project.godot")
            self.assertIn("addons/hitlab/plugin.cfg", (project.folder / "project.godot").read_text())
            # Nothing is left to save.
            window.key("ctrl+n")
            self.assertNotIn("Discard", [control["name"] for control in window.state["controls"]])


if __name__ == "__main__":
    unittest.main()
