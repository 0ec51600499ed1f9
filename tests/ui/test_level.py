import json
import os
import re
import unittest
from pathlib import Path

from driver import Window

DATA = os.environ.get("HITLAB_DATA")
BLOCK = "v {0} 0 0\nv {1} 0 0\nv {1} {2} 0\nv {0} {2} 0\nf -4 -3 -2 -1\n"


def fence(**heights):
    """An OBJ of upright panels in a row, each a group."""
    return "".join(f"o {name}\n" + BLOCK.format(2 * i, 2 * i + 1.5, height) for i, (name, height) in enumerate(heights.items()))


class Level(unittest.TestCase):
    def open(self, window, path):
        window.key("ctrl+o")
        window.enter(str(path))

    @unittest.skipUnless(DATA, "HITLAB_DATA is not set")
    def test_a_level_is_edited_saved_opened_again_and_exported(self):
        crate, door = (-4, 1.5, 5), (4, 1, 0.3)
        with Window() as window:
            self.open(window, Path(DATA) / "models/levels/dungeon.glb")
            window.click("dungeon", "Inspector")
            self.assertIn("32 objects over 12 meshes", window.state["texts"])
            window.click("Play")
            self.assertIn("Nothing can fall", window.state["notices"][-1])

            window.click("shutB_wall_doorway_door")
            window.key("h")
            window.act("mousemove", *window.place("wall"), "click", "--repeat", 10, 5)
            window.click("box_large", "Collider", "Box", crate)
            self.assertEqual(window.hits()[-1]["object"], "box_large")
            self.assertAlmostEqual(float(window.hits()[-1]["ny"]), 1)
            window.key("ctrl+s")
            window.enter(str(window.folder / "level.json"))
            before = window.state["scene"]
            edited = [node for node in json.loads((window.folder / "level.json").read_text())["objects"][0]["children"] if len(node) > 1]
            self.assertEqual([(node["node"], node.get("hidden"), node.get("collider")) for node in edited],
                             [("shutB_wall_doorway_door", True, None), ("box_large", None, "box")])

            window.key("ctrl+n")
            self.open(window, window.folder / "level.json")
            self.assertEqual(window.state["scene"], before)
            window.click("RaycastAll", door)
            self.assertNotIn("shutB_wall_doorway_door", [hit["object"] for hit in window.hits()])

            window.click("File", "Export scene")
            window.click(next(control["name"] for control in window.state["controls"] if "Godot" in control["name"]))
            window.enter(str(window.folder / "exported.tscn"))
            scene = (window.folder / "exported.tscn").read_text()
            self.assertEqual(len(re.findall(r'\[sub_resource type="BoxShape3D"', scene)), 1)
            # The 12 meshes, less the crate's and the hidden door's. The narrow doorway is a squeezed one, and since
            # Godot scales no shape unevenly, it has its own.
            self.assertEqual(len(re.findall(r'\[sub_resource type="ConcavePolygonShape3D"', scene)), 11)
            self.assertIn('[node name="floor_tile_large_011"', scene)

    def test_a_model_is_split_and_its_edits_outlive_a_new_export(self):
        with Window() as window:
            path = window.folder / "fence.obj"
            path.write_text(fence(left=1, gate=1, right=1))
            self.open(window, path)
            window.click("Inspector", "Split", (2.7, 0.5, 0))
            self.assertEqual(window.hits()[-1]["object"], "gate")
            self.assertIn("Follows fence.obj", window.state["texts"])
            window.type_into("Name", "my gate")
            self.assertIn("Edited here: name", window.state["texts"])

            path.write_text(fence(left=1, right=1))
            window.until(lambda: any("no longer has the node gate" in notice for notice in window.state["notices"]))
            path.write_text(fence(gate=1.5, right=1, left=1))
            window.until(lambda: "Edited here: name" in window.state["texts"] and window.state["at_rest"])
            window.click((0.7, 1.3, 0))
            self.assertEqual(window.hits()[-1]["object"], "my gate")
            window.click("Revert")
            self.assertEqual(window.state["selection"], ["gate"])
            window.click("fence", "Join")
            self.assertEqual(window.state["objects"], 1)


if __name__ == "__main__":
    unittest.main()
