import os
import unittest
from pathlib import Path

from command import ROOT, CommandTest

CASES = ROOT / "tests" / "core" / "io" / "file_cases"


class Trees(CommandTest):
    def test_info_lists_nodes_and_bones(self):
        info = self.json("info", CASES / "gltf_skin_scaled_armature.glb")
        self.assertEqual(info["nodes"], [{"name": "Armature", "parent": None, "mesh": None},
                                         {"name": "Body", "parent": 0, "mesh": 0},
                                         {"name": "Hips", "parent": 0, "mesh": None}])
        self.assertEqual((info["bones"], info["clips"]), (["Hips"], []))
        instances = [node["mesh"] for node in self.json("info", CASES / "gltf_instancing.glb")["nodes"]]
        self.assertEqual(instances, [None, 0, 0, 0, 0])

    def test_hits_are_on_the_own_collider_and_name_the_file_or_with_split_the_node(self):
        # The crate's collider is the crate at twice the size.
        model = CASES / "gltf_godot_colonly.glb"
        (whole,) = self.rows("cast", model, "--rays", "-", stdin="1,20,1.5,0,-1,0")
        (split,) = self.rows("cast", model, "--split", "--rays", "-", stdin="1,20,1.5,0,-1,0")
        self.assertEqual((whole["object"], float(whole["py"])), ("gltf_godot_colonly", 7))
        self.assertEqual((split["object"], float(split["py"])), ("crate", 7))

    def test_a_scene_says_which_of_its_edits_have_lost_their_node(self):
        level = {"model": str(CASES / "gltf_godot_colonly.glb"), "split": True, "children": [{"node": "barrel", "hidden": True}]}
        done = self.run_hitlab("cast", self.scene(level, version=2), "--rays", "-", stdin="1,20,1.5,0,-1,0")
        self.assertIn("no longer has the node barrel", done.stderr)
        self.assertIn("crate", done.stdout)

    def test_a_collider_file_is_cast_at_in_its_own_frame_and_its_parts_are_named(self):
        parts = [{"type": "cylinder", "name": "=drum, left", "a": [0, 0, 0], "b": [0, 2, 0], "radius": 1},
                 {"type": "sphere", "center": [5, 0, 0], "radius": 1}]
        collider = self.write("c.json", {"version": 2, "import": {"scale": 0.001}, "parts": parts})
        rows = self.rows("cast", CASES / "stl_upper.stl", "--collider-file", collider, "--with-part", "--rays", "-",
                         stdin="0.9,9,0,0,-1,0\n5,9,0,0,-1,0")
        self.assertEqual([(row["part"], float(row["py"])) for row in rows], [("'=drum, left", 2), ("1", 1)])

    @unittest.skipUnless(os.environ.get("HITLAB_DATA"), "HITLAB_DATA is not set")
    def test_the_knight_has_its_clips(self):
        info = self.json("info", Path(os.environ["HITLAB_DATA"]) / "models/characters/Knight.glb")
        self.assertEqual((len(info["bones"]), len(info["clips"])), (41, 76))
        self.assertAlmostEqual(next(clip["seconds"] for clip in info["clips"] if clip["name"] == "Idle"), 32 / 30, places=5)


if __name__ == "__main__":
    unittest.main()
