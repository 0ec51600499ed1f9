"""Unity's editor script, compiled with Mono and run against a stand-in for Unity."""
import json
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from command import FIXTURES, ROOT
from exported import LEVEL, ExportTest

SCRIPT = ROOT / "assets/unity/HitlabColliders.cs"
BOX = {"type": "box", "center": [1, 2, 3], "size": [2, 1, 0.5], "rotation": [0.1, 0.7, 0.1, 0.7]}
HULL = {"type": "hull", "vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}
OWN_CLASSES = ("Path", "File", "Directory", "Material", "PhysicsMaterial", "PhysicMaterial", "Mesh", "Collider", "Debug", "Math", "Action",
               "Selection", "Bounds", "Renderer", "Object", "Exception", "MenuItem", "Part", "Node", "Shape")


class UnityScript(ExportTest):
    def compile(self, *more: str | Path) -> None:
        sources = [SCRIPT, Path(__file__).with_name("UnityStandIn.cs")]
        subprocess.run(["mcs", "-define:UNITY_EDITOR", "-warnaserror", f"-out:{self.folder / 'run.exe'}", *more, *sources], check=True)
        self.write("Assets/keep", "")

    def apply(self, *arguments: str) -> tuple[list[dict], list[str]]:
        collider, *lines = subprocess.check_output(["mono", "run.exe", *arguments], cwd=self.folder, text=True).splitlines()
        return json.loads(collider)["parts"], lines

    def export_crate(self, name: str, part: dict, *options: str) -> None:
        self.export(self.write("part.json", {"parts": [part]}), "unity", f"Assets/{name}.json", "--name", "crate", *options)

    def test_a_level_is_built_as_it_was_exported(self) -> None:
        self.compile()
        self.export(LEVEL, "unity", "Assets/l.json")
        parts, lines = self.apply("Assets/l.json", "Assets/l_models.fbx", *self.json("info", "Assets/l_models.fbx")["groups"])
        self.assert_hit_as_the_level(parts)
        self.assertEqual(lines, ["9 meshes", "12.0 kg at -4.28 0.50 -3.96, layer 3, friction 0.4, bounce 0.2"])

    def test_a_scene_is_opened_in_hitlab(self) -> None:
        self.compile()
        self.export(LEVEL, "unity", "Assets/l.json")
        program = self.write("says where", '#!/bin/sh\necho "$PWD/$1"\n')
        program.chmod(0o755)
        nodes = self.json("info", "Assets/l_models.fbx")["groups"]
        scene = Path(subprocess.check_output(["mono", "run.exe", "Assets/l.json", "Assets/l_models.fbx", *nodes, "--open", program], cwd=self.folder, text=True).strip())
        self.assert_close(self.distances(scene), self.distances(LEVEL), 1e-3)
        rays = "".join(f"{x},10,{z},0,-1,0\n" for x, z in ((100, 0), (110, 20), (95, 30), (-201, 1)))
        hits = self.rows("cast", scene, "--rays", "-", stdin=rays)
        self.assertEqual([(hit["ray"], hit["object"], round(float(hit["py"]), 4)) for hit in hits], [("0", "Land", 1), ("1", "Land", 2), ("3", "Rock", 3)])
        written = json.loads(scene.read_text())
        self.assertEqual((written["walk"]["radius"], written["walk"]["from"], written["layer_names"][4]), (0.4, [101, 4, 1], "Water"))
        self.assertEqual([each["name"] for each in written["objects"] if "/" not in each["name"]], ["Land", "Zone", "Rock"])

    def test_a_material_holds_against_a_default_floor_in_old_and_new_unity(self) -> None:
        for version, friction in (("UNITY_2022_3_OR_NEWER", "0.1"), ("UNITY_6000_0_OR_NEWER", "0.9")):
            self.compile(f"-define:{version}")
            self.export_crate("c", BOX, "--free", "--layer", "5", "--friction", friction, "--bounciness", "0.8")
            (part,), lines = self.apply("Assets/c.json", "Assets/crate.glb")
            # The prefab's root is moved by 10 along Unity's X, which is our -X.
            self.assert_close(part["center"] + part["size"] + part["rotation"], [-9, 2, 3, 2, 1, 0.5, 0.1, 0.7, 0.1, 0.7], 1e-4)
            self.assertEqual(lines[1], f"1000.0 kg at 9.00 2.00 3.00, layer 5, friction {friction}, bounce 0.8")

    def test_it_works_beside_a_projects_own_classes(self) -> None:
        own = self.write("Own.cs", "".join(f"public class {name} {{ }}\n" for name in OWN_CLASSES))
        for version in ("UNITY_2022_3_OR_NEWER", "UNITY_6000_0_OR_NEWER"):
            self.compile(f"-define:{version}", own)
            self.export_crate("c", HULL)
            self.assertEqual([part["type"] for part in self.apply("Assets/c.json", "Assets/crate.glb")[0]], ["hull"])

    def test_a_mesh_with_a_slash_in_its_name_is_found(self) -> None:
        self.compile()
        model = self.write("walls.obj", "o Props/Wall\n" + (FIXTURES / "wedge.obj").read_text())
        level = self.export(model, "unity", "Assets/l.json", "--split")
        (name,) = self.json("info", "Assets/l_models.fbx")["groups"]
        # Files of earlier versions have the slash in the node's name.
        level.write_text(level.read_text().replace(name, "1_Props/Wall_"))
        self.assertEqual(self.apply("Assets/l.json", "Assets/l_models.fbx", "1_Props/Wall_")[1], ["1 meshes"])

    def test_a_rerun_that_fails_leaves_the_colliders_and_their_meshes(self) -> None:
        self.compile()
        self.export_crate("hull", HULL)
        self.export_crate("boned", {**HULL, "bone": "tail"})
        self.export_crate("other", {**HULL, "vertices": [*HULL["vertices"], [1, 1, 1]]})
        for second, corners, error in ((["Assets/boned.json"], 4, "no bone called tail"), (["Assets/other.json", "--locked"], 4, "cannot save"),
                                       (["Assets/other.json"], 5, "no error")):
            parts, (message, assets) = self.apply("Assets/hull.json", "Assets/crate.glb", "--then", *second)
            self.assertEqual([len(part["vertices"]) for part in parts], [corners])
            self.assertIn(error, message)
            self.assertEqual(assets, "Assets/crate hitlab meshes.asset, Assets/crate.glb, Assets/crate.prefab")


if __name__ == "__main__":
    unittest.main()
