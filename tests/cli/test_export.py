import json
import math
import os
import re
import shutil
import unittest
from xml.etree import ElementTree

from command import FIXTURES, MODELS, ON_WINDOWS
from exported import LEVEL, ExportTest, gltf_parts, godot_numbers, godot_parts, godot_sections

DRUM = {"parts": [{"type": "cylinder", "name": 'a "drum" <1>', "a": [0, 0, 0], "b": [0, 2, 0], "radius": 0.5}]}
WEDGE = FIXTURES / "wedge.obj"


class OneCollider(ExportTest):
    def setUp(self):
        super().setUp()
        self.drum = self.write("drum.json", DRUM)

    def xml(self, *arguments):
        return ElementTree.parse(self.export(*arguments)).getroot()

    def test_a_cylinder_stays_one_where_the_engine_has_them_and_keeps_its_name(self):
        name = DRUM["parts"][0]["name"]
        geom = self.xml(self.drum, "mjcf", "a.xml").find(".//geom").attrib
        self.assertEqual(geom, {"name": name, "type": "cylinder", "fromto": "0 0 0 0 0 2", "size": "0.5"})
        collision = self.xml(self.drum, "urdf", "a.urdf").find(".//collision")
        self.assertEqual((collision.get("name"), collision.find(".//cylinder").attrib), (name, {"radius": "0.5", "length": "2"}))
        _, shape, _, node = godot_sections(self.export(self.drum, "godot", "a.tscn").read_text())
        self.assertEqual((shape["type"], shape["height"], node["name"]), ("CylinderShape3D", "2", "a _drum_ <1>"))
        gltf = json.loads(self.export(self.drum, "gltf", "a.gltf").read_text())
        self.assertEqual(gltf["extensions"]["KHR_implicit_shapes"]["shapes"][0]["cylinder"]["height"], 2)
        self.assertEqual((gltf["nodes"][1]["name"], self.notes), (name, ""))
        unity = json.loads(self.export(self.drum, "unity", "u.json").read_text())
        self.assertEqual((unity["version"], unity["parts"][0]["type"], unity["unity"]["parts"][0]["name"]), (1, "hull", name))
        self.assertIn("Unity has no cylinders", self.notes)
        self.assertEqual(self.json("info", self.export(self.drum, "unreal", "a.fbx"))["collision_meshes"], ["UCX_a_00"])

    def test_mass_is_the_models_or_else_the_parts(self):
        inertial = self.xml(self.drum, "urdf", "a.urdf", "--mass", "12").find(".//inertial")
        self.assert_close(inertial.find("origin").get("xyz").split(), [0, 0, 1])
        self.assert_close(inertial.find("inertia").attrib.values(), [4.75, 0, 0, 4.75, 0, 1.5])
        twice = self.write("twice.json", {"parts": DRUM["parts"] * 2})
        self.assertAlmostEqual(float(self.xml(twice, "mjcf", "a.xml").find(".//inertial").get("mass")), 500 * math.pi, delta=0.5)
        body = self.xml(self.drum, "mjcf", "a.xml", "--model", WEDGE, "--density", "30", "--free", "--visual").find(".//body")
        self.assertEqual([child.tag for child in body], ["freejoint", "inertial", "geom", "geom"])
        self.assert_close([body[1].get("mass"), *body[1].get("pos").split()], [30, 0.25, -0.75, 0.5])
        self.assertIn("turned by 90 degrees", self.notes)
        self.export(self.drum, "mjcf", "a.xml", "--model", self.write("sheet.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"))
        self.assertIn("sheet is not a closed solid", self.notes)
        self.refuses(2, "not both", "export", self.drum, "--to", "mjcf", "-o", "a.xml", "--mass", "1", "--density", "1")
        self.refuses(2, "only one of them", "export", self.drum, "--to", "mjcf", "-o", "a.xml", "--free", "--body", "static")

    def test_the_file_remembers_its_frame(self):
        recorded = self.write("r.json", {**DRUM, "import": {"scale": 0.1, "up": "z"}, "centre": 1})
        inertial = self.xml(recorded, "mjcf", "a.xml", "--model", WEDGE).find(".//inertial")
        self.assert_close([inertial.get("mass"), *inertial.get("pos").split()], [1, 0.025, 0.05, 0.075])
        self.assertEqual(self.notes, f"hitlab: warning: {recorded}: centre: unknown field, ignored\n")
        # Godot gets a copy of the model in that frame.
        body = next(each for each in godot_sections(self.export(recorded, "godot", "a.tscn", "--model", WEDGE, "--free").read_text()) if "mass" in each)
        self.assert_close([body["mass"], *godot_numbers(body["center_of_mass"])], [1, 0.025, 0.075, -0.05])
        self.assertAlmostEqual(self.json("info", "a_model.glb")["volume"], 0.001)

    def test_no_name_gives_an_export_a_second_collider(self):
        names = ["arch-col", "a_convcol_2", "b$rigid c", "ref-noimp", "kit:UCX_d"]
        scene = self.scene({"model": "cube"}, *({"name": name, "model": "sphere", "collider": "none", "position": [3, 0, 0]} for name in names))
        for to, file in (("gltf", "a.gltf"), ("unreal", "a.fbx")):
            self.export(scene, to, file)
            info = self.json("info", file)
            self.assertEqual((len(info["groups"]), len(info["collision_meshes"])), (6, int(to == "unreal")))
        self.assertEqual(self.rows("cast", "a.gltf", "--rays", "-", stdin="3,5,0,0,-1,0"), [])

    def test_godot_gets_only_the_drawn_mesh_of_a_model_with_colliders(self):
        shutil.copy(FIXTURES.parent / "core/io/file_cases/gltf_godot_colonly.glb", self.folder / "crate-col.glb")
        self.assertIn('path="a_model.glb"', self.export(self.drum, "godot", "a.tscn", "--model", "crate-col.glb").read_text())
        self.assertNotIn(b"-col", (self.folder / "a_model.glb").read_bytes())

    def test_godot_gets_the_models_own_file_if_it_can_and_else_a_copy(self):
        self.write("game/project.godot", "")
        shutil.copy(WEDGE, self.write("game/art/wedge.obj", ""))
        self.write("game/bodies/keep", "")
        text = self.export(self.drum, "godot", "game/bodies/a.tscn", "--model", "game/art/wedge.obj").read_text()
        self.assertIn('[ext_resource type="ArrayMesh" path="../art/wedge.obj"', text)
        self.assertIn('path="a_model.glb"', self.export(self.drum, "godot", "game/a.tscn", "--model", WEDGE).read_text())
        self.assertAlmostEqual(self.json("info", "game/a_model.glb")["volume"], 1)

    def test_ros_finds_the_meshes(self):
        def uri(name):
            return self.xml(self.drum, "urdf", name, "--model", WEDGE).find(".//mesh").get("filename")

        self.assertEqual(uri("a.urdf"), f"file://{'/Z:' * ON_WINDOWS}{self.folder.resolve()}/a_model.stl")
        self.write("src/package.xml", "<package>\n  <name>arm</name>\n</package>")
        self.write("src/urdf/keep", "")
        self.assertEqual(uri("src/urdf/a.urdf"), "package://arm/urdf/a_model.stl")

    def test_a_side_file_replaces_nobodys_work(self):
        theirs = self.write("arm_model.stl", "solid theirs")
        self.export(self.drum, "urdf", "arm.urdf", "--model", WEDGE)
        self.assertEqual(theirs.read_text(), "solid theirs")
        ours = (self.folder / "arm_model_2.stl").read_bytes()
        self.assertIn("arm_model_3.stl", self.export(self.drum, "urdf", "arm.urdf", "--model", "arm_model_2.stl").read_text())
        self.assertEqual((self.folder / "arm_model_2.stl").read_bytes(), ours)

    def test_a_unity_project_gets_one_importer_and_keeps_an_edited_one(self):
        edited = self.write("Assets/Editor/HitlabColliders.cs", "// mine")
        self.write("Assets/Props/keep", "")
        self.export(self.drum, "unity", "Assets/Props/a.json", "--importer")
        self.assertIn("is kept as HitlabColliders.cs.bak", self.notes)
        self.export(self.drum, "unity", "Assets/b.json", "--importer")
        self.assertEqual(sorted(path.name for path in self.folder.rglob("Hitlab*")), [edited.name, edited.name + ".bak"])
        self.assertEqual(edited.with_suffix(".cs.bak").read_text(), "// mine")

    def test_a_folder_is_mirrored(self):
        self.write("in/sub/drum.collider.json", DRUM)
        self.run_hitlab("export", "in", "--to", "godot", "--out-dir", "out", "--body", "trigger")
        (scene,) = (self.folder / "out/sub").glob("*.tscn")
        self.assertIn("Area3D", scene.read_text())
        self.refuses(2, "needs --out-dir", "export", "in", "--to", "godot", "-o", "a.tscn")
        self.refuses(2, "--output is required", "export", self.drum, "--to", "godot")

    def test_markup_in_a_name_stays_text(self):
        name = "a'/><b c=\"&amp;\" /> ]]> <!-- \x01"
        collider = self.write("c.json", {"parts": [{**DRUM["parts"][0], "name": name}]})
        for target, part in (("mjcf", ".//geom"), ("urdf", ".//collision")):
            root = self.xml(collider, target, "a.xml", "--name", name)
            self.assertEqual([*root.attrib.values(), root.find(part).get("name")], [name.replace("\x01", " ")] * 2)

    def test_a_long_name_is_cut_between_characters(self):
        hull = {"type": "hull", "name": "a" + "模" * 30, "vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}
        self.export(self.write("c.json", {"parts": [hull]}), "urdf", "c.urdf")
        self.assertEqual([path.name for path in self.folder.glob("*.stl")], [f"c_a{'模' * 19}.stl"])

    def test_odd_names_give_valid_files_with_the_model_in_them(self):
        # Every name is Unicode on Windows.
        latin, in_uri, as_text = ("maße",) * 3 if ON_WINDOWS else (os.fsdecode(b"ma\xdfe"), "ma%DFe", "ma\ufffde")
        self.write(f"{latin}/keep", "")
        for target in ("mjcf", "urdf"):
            root = self.xml(self.drum, target, f"{latin}/{latin}.xml", "--model", WEDGE, "--name", "a\ufffeb")
            self.assertIn("a\ufffdb", root.attrib.values())
        self.assertTrue(root.find(".//mesh").get("filename").endswith(f"/{in_uri}/{as_text}_model.stl"))
        self.assertTrue((self.folder / latin / f"{as_text}_model.stl").exists())
        for name, written in (("UCX_thing", "thing"), ("Rock_LOD1", "Rock_L1"), ("Rock_LOD0", "Rock_LOD0"), ("a::b-colonly", "a__bcolonly")):
            info = self.json("info", self.export(self.drum, "unreal", "a.fbx", "--model", WEDGE, "--name", name))
            self.assertEqual((info["groups"], info["triangles"], info["collision_meshes"]), ([written], 4, [f"UCX_{written}_00"]))


class OverAGodotScene(ExportTest):
    def parts(self, *names, size=1, options=()):
        parts = [{"type": "box", "name": name, "center": [size, i, 0], "size": [size] * 3} for i, name in enumerate(names)]
        self.text = self.export(self.write("c.json", {"parts": parts}), "godot", "a.tscn", *options).read_text()
        return {each["name"]: each for each in godot_sections(self.text) if each["tag"] == "node"}

    def edit(self, *pairs, more=""):
        for old, new in zip(pairs[::2], pairs[1::2]):
            self.assertIn(old, self.text)
            self.text = self.text.replace(old, new)
        self.write("a.tscn", self.text + more)

    def sizes(self):
        return sorted(each["size"] for each in godot_sections(self.text) if "size" in each)

    def test_a_scene_without_edits_is_simply_replaced(self):
        self.parts("lid")
        first = self.text
        self.parts("other", "parts", size=2, options=["--free"])
        self.parts("lid")
        self.assertEqual((self.text, self.notes), (first, ""))

    def test_what_the_user_added_stays(self):
        self.parts("lid", "foot", "knob", options=["--free", "--mass", "2", "--layer", "3"])
        signal = '[connection signal="ready" from="." to="foot/lamp" method="show"]\n'
        self.edit("format=3]", 'load_steps=9 format=3 uid="uid://abc"]\n\n[ext_resource type="Script" path="res://a.gd" id="1"]',
                  '"RigidBody3D"]', '"RigidBody3D" groups=["props", "a]b"]]\nscript = ExtResource("1")\nnote = "two\n[lines]"',
                  "collision_mask = 4294967295", "collision_mask = 5", 'name="lid"', 'name="top"', 'id="box_0"]', 'id="box_0"]\nmargin = 0.1',
                  more='\n[node name="lamp" type="OmniLight3D" parent="foot"]\n\n' + signal)
        options = ["--free", "--mass", "7", "--model", WEDGE]
        nodes = self.parts("lid", "new", size=2, options=options)
        self.assertEqual(list(nodes), ["a", "top", "foot", "lamp", "new", "model"])
        self.assertEqual((nodes["foot"]["type"], "shape" in nodes["foot"], self.sizes()), ("Node3D", False, ["Vector3(2, 2, 2)"] * 2))
        for kept in ('uid="uid://abc"', '"a]b"]]', 'script = ExtResource("1")', '"two\n[lines]"', "collision_mask = 5", "mass = 7", "margin = 0.1", signal):
            self.assertIn(kept, self.text)
        self.assertEqual((nodes["model"]["instance"], "collision_layer" in self.text), ("1_2", False))
        self.assertIn("for what you added: foot", self.notes)
        merged = self.text
        self.parts("lid", "new", size=2, options=options)
        self.assertEqual((self.text, self.notes, list(self.folder.glob("*.bak"))), (merged, "", []))
        self.assertEqual(self.parts("foot")["foot"]["type"], "CollisionShape3D")

    def test_a_duplicate_of_a_part_is_the_users(self):
        self.parts("lid")
        self.edit(more="\n" + self.text[self.text.index('[node name="lid"'):].replace('name="lid"', 'name="foot"'))
        self.assertEqual(list(self.parts("foot", size=2)), ["a", "foot", "foot_2"])
        self.assertEqual(self.sizes(), ["Vector3(1, 1, 1)", "Vector3(2, 2, 2)"])

    def test_a_scene_of_an_earlier_version_is_merged_too(self):
        self.parts("lid", "foot")
        self.write("a.tscn", re.sub(r"(metadata/_hitlab|; hitlab).*\n", "", self.text) + '[node name="lamp" type="OmniLight3D" parent="."]\n')
        self.assertEqual((list(self.parts("lid", size=2)), self.sizes()), (["a", "lid", "lamp"], ["Vector3(2, 2, 2)"]))

    def test_what_cannot_be_merged_is_kept(self):
        self.parts("lid")
        fresh = self.text
        for text, why in ((fresh.replace("\n[node", "<<<<<<< HEAD\n[node", 1), "line 5 is not"), (fresh[:fresh.index("Vector3(") + 9], "line 4 is not"),
                          ('[gd_scene format=3]\n[node name="mine" type="Node"]\n', "did not write it"), ("[gd_scene format=2]\n", "Godot 4")):
            self.write("a.tscn", text)
            self.parts("lid")
            self.assertIn(why, self.notes)
            self.assertEqual((self.text, (self.folder / self.notes.split()[-1]).read_text()), (fresh, text))


class Levels(ExportTest):
    def test_unreal_can_mistake_no_name(self):
        names = ("Wall", "wall_01", "Wall.02", "SUSPENSION_L", "a_ucx_UBXUCP", "xMCDCX")
        two_boxes = {"parts": [{"type": "box", "size": [1, 1, size]} for size in (1, 2)]}
        scene = self.scene(*({"name": name, "model": "cube", "collider": two_boxes} for name in names))
        info = self.json("info", self.export(scene, "unreal", "l.fbx"))
        self.assertEqual(info["groups"], [*names[:3], "SU_SPENSION_L", "a_u_cx_U_BXU_CP", "xM_CDCX"])
        self.assertEqual(info["collision_meshes"][:3], ["UBX_Wall_00", "UBX_Wall_03", "UBX_wall_01_00"])

    def test_godot_has_the_hierarchy_and_is_hit_as_the_scene_is(self):
        text = self.export(LEVEL, "godot", "l.tscn").read_text()
        self.assert_hit_as_the_level(godot_parts(text))
        self.assertIn("hidden, and so left out: secret", self.notes)
        sections = godot_sections(text)
        room = {each["name"]: each for each in sections if each.get("parent") == "room_ _A__1"}
        self.assertEqual({name: each["type"] for name, each in room.items()}, {"crate": "RigidBody3D", "crate_2": "StaticBody3D"})
        self.assertEqual((room["crate"]["mass"], room["crate"]["collision_layer"]), ("12", "8"))
        contents = [[each.get("shape") or each["instance"] for each in sections if each.get("parent") == f"room_ _A__1/{name}"] for name in room]
        self.assertEqual(contents[0], contents[1])
        self.assertTrue(all((self.folder / each["path"]).exists() for each in sections if each["tag"] == "ext_resource"))

    def test_gltf_looks_and_is_hit_as_the_scene_is(self):
        gltf = json.loads(self.export(LEVEL, "gltf", "l.gltf").read_text())
        self.assert_hit_as_the_level(gltf_parts(gltf))
        self.assert_close(self.distances("l.gltf"), self.distances(LEVEL), 1e-3)
        self.assert_close(self.distances("l.gltf", "--collider", "mesh"), self.seen(), 1e-3)
        room = next(node for node in gltf["nodes"] if node["name"] == 'room: "A"/1')
        crates = [gltf["nodes"][child] for child in room["children"]]
        self.assertEqual([(node["name"], node["mesh"]) for node in crates], [("crate", crates[0]["mesh"])] * 2)
        self.assertEqual([shape["type"] for shape in gltf["extensions"]["KHR_implicit_shapes"]["shapes"]], ["box", "sphere", "capsule", "box"])

    def test_unreal_looks_and_is_hit_as_the_scene_is(self):
        self.export(LEVEL, "unreal", "l.fbx")
        self.assert_hit_as_the_level(json.loads(self.export("l.fbx", "unity", "back.json").read_text())["parts"])
        self.export(LEVEL, "unreal", "l.fbx", "--only", self.WITH_MODELS)
        self.assert_close(self.distances("l.fbx", "--collider", "mesh"), self.seen(), 1e-3)

    def test_a_split_model_round_trips_with_its_instances_and_colliders(self):
        self.export(LEVEL, "unreal", "l.fbx", "--only", self.WITH_MODELS.replace("ghost", "fence"))
        text = self.export("l.fbx", "godot", "l.tscn", "--split").read_text()
        self.assert_hit_as_the_level(godot_parts(text))
        crates = [each for each in godot_sections(text) if each.get("parent", "").endswith(("/crate", "/crate_2")) and "instance" in each]
        self.assertEqual([each["instance"] for each in crates], [crates[0]["instance"]] * 2)

    def test_a_selection_keeps_its_place_in_the_world(self):
        gltf = json.loads(self.export(LEVEL, "gltf", "l.gltf", "--only", "crate, egg").read_text())
        roots = [gltf["nodes"][index] for index in gltf["scenes"][0]["nodes"]]
        self.assertEqual([node["name"] for node in roots], ["crate", "crate", "egg"])
        self.assert_close(roots[0]["translation"] + roots[0]["rotation"], [4.28, 0.5, -3.96, 0, 0.6, 0, 0.8])

    def test_refusals(self):
        self.refuses(1, 'no object is called "crat"', "export", LEVEL, "--to", "godot", "-o", "a.tscn", "--only", "crat")
        self.refuses(1, "every object is hidden", "export", LEVEL, "--to", "godot", "-o", "a.tscn", "--only", "secret")
        self.refuses(2, "takes one collider", "export", LEVEL, "--to", "mjcf", "-o", "a.xml")
        self.refuses(2, "--only needs a scene", "export", MODELS / "chair.obj", "--to", "godot", "-o", "a.tscn", "--only", "seat")
        scene = self.scene({"model": str(self.export(LEVEL, "gltf", "l.glb"))})
        self.refuses(1, "would replace one of the inputs", "export", scene, "--to", "gltf", "-o", "l.glb")
        self.refuses(1, "would replace one of the inputs", "export", scene, "--to", "unity", "-o", scene)

    WITH_MODELS = 'floor,room: "A"/1,wall,mirrored,UCX_wedge_LOD1,egg,ghost'

    def seen(self):
        """Returns the distances to the level's visible surfaces."""
        level = json.loads(LEVEL.read_text().replace("wedge.obj", str(WEDGE)))
        return self.distances(self.scene(*(each for each in level["objects"] if each["name"] != "fence")), "--collider", "mesh")


if __name__ == "__main__":
    unittest.main()
