import json
import unittest

from driver import ROOT, Window

FIXTURES = ROOT / "tests/fixtures"


class ExportAndCompare(unittest.TestCase):
    def test_compare_for_contact_apply_and_export_a_moving_body(self):
        with Window(FIXTURES / "wedge.obj") as window:
            window.click("Fit", "Compare")
            self.assertTrue(any(text.startswith("Use a hull") and "in Bullet" in text for text in window.state["texts"]))
            window.click("sphere")
            self.assertEqual(window.shown("Parts"), "1 sphere")
            window.click("Export…", "Moving", "Layer, material and frame", "Its own material")
            window.click("Godot 4")
            window.enter(str(window.folder / "wedge.tscn"))
            text = (window.folder / "wedge.tscn").read_text()
            self.assertRegex(text, r'(?s)friction = 0.6.*"RigidBody3D".*mass = (1000|999\.9999).*shape = SubResource\("sphere_0"\)')

    def test_export_a_scene(self):
        with Window(FIXTURES / "level.json") as window:
            window.click("File", "Export scene")
            window.click("glTF physics")
            window.enter(str(window.folder / "all.gltf"))
            self.assertEqual(len(json.loads((window.folder / "all.gltf").read_text())["scenes"][0]["nodes"]), 8)
            self.assertTrue(any("left out: secret" in notice for notice in window.state["notices"]))
            window.click("egg", "File", "Export selection", "glTF physics")
            window.enter(str(window.folder / "egg.gltf"))
            gltf = json.loads((window.folder / "egg.gltf").read_text())
            self.assertEqual([gltf["nodes"][index]["name"] for index in gltf["scenes"][0]["nodes"]], ["egg"])


if __name__ == "__main__":
    unittest.main()
