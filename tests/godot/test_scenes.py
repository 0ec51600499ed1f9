"""hitlab reads Godot's scenes as Godot has them, and runs and changes nothing of their project."""
import json
import os
import shutil
import struct
import unittest
from unittest import mock

from godot import DATA, SAMPLE, Project, ProjectTest

DOWN = "0,10,0,0,-1,0"


def scene(*sections: str) -> str:
    return "[gd_scene format=3]\n\n" + "\n".join(sections) + "\n"


def at(x: float, y: float = 0) -> str:
    return f"transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, {x}, {y}, 0)"


def body(name: str, kind: str = "StaticBody3D", *properties: str, shape: str = "box") -> str:
    return "\n".join([f'[node name="{name}" type="{kind}" parent="."]', *properties,
                      f'[node name="Shape" type="CollisionShape3D" parent="{name}"]\nshape = SubResource("{shape}")'])


def using(path: str, kind: str = "PackedScene", more: str = "") -> str:
    return f'[ext_resource type="{kind}" {more} path="res://{path}" id="{path}"]'


def instance(path: str, name: str = "Prop") -> str:
    return f'[node name="{name}" parent="." instance=ExtResource("{path}")]'


BOX, ROOT_NODE = '[sub_resource type="BoxShape3D" id="box"]', '[node name="Level" type="Node3D"]'
PROP = scene(BOX, ROOT_NODE, body("Body"))


class Scenes(ProjectTest):
    def test_rays_agree_on_every_kind_of_shape_at_every_scale(self) -> None:
        self.project.run_script("make_scenes.gd")
        self.project.write("inherited.tscn", scene(using("shapes.scn"), using("terrain.tscn"), '[node name="Level" instance=ExtResource("shapes.scn")]',
                                                   '[node name="StaticBody3D" parent="."]', at(-20), instance("terrain.tscn"), at(0, -12)))
        self.assert_rays_agree(self.project, 10000, "shapes.tscn", "terrain.tscn", "inherited.tscn")

    @unittest.skipUnless(DATA.exists(), "HITLAB_DATA is not set")
    def test_rays_agree_on_real_projects(self) -> None:
        for name in ("racing", "platformer"):
            project = Project(self.folder / name, DATA / "models/godot" / name)
            project.run("--import")
            self.assert_rays_agree(project, 10000, "scenes/main.tscn")

    def test_layers_triggers_and_the_player(self) -> None:
        self.project.write("project.godot", 'config_version=5\n[layer_names]\n3d_physics/layer_3="glass"\n')
        level = self.project.write("level.tscn", scene(
            BOX, '[sub_resource type="BoxShape3D" id="floor"]\nsize = Vector3(12, 1, 0.9)', '[sub_resource type="BoxShape3D" id="wall"]\nsize = Vector3(0.2, 5, 2)',
            '[sub_resource type="CapsuleShape3D" id="capsule"]\nradius = 0.2\nheight = 1.2', ROOT_NODE,
            body("Floor", "StaticBody3D", at(0, -0.5), "collision_layer = 9", shape="floor"), body("Zone", "Area3D", at(0, 5)),
            body("Glass", "StaticBody3D", at(-3), "collision_layer = 4", shape="wall"), body("Beam", "StaticBody3D", at(2, 3.8), shape="wall"),
            body("Enemy", "CharacterBody3D", at(0, 0.5)), body("Player", "CharacterBody3D", at(-5, 0.6), shape="capsule")))
        self.assertEqual(self.hits(level, DOWN, "-3,10,0,0,-1,0"), [("Floor", 10), ("Glass", 7.5)])
        for layers, names in (("3", ["Floor"]), ("0,2", ["Glass", "Floor"]), ("1", [])):
            self.assertEqual([name for name, _ in self.hits(level, "-3,10,0,0,-1,0", options=("--all", "--layers", layers))], names)
        self.assertEqual(self.json("throw", level, "--from=-5,1,0", "--velocity=9,0,0")["contacts"][0]["object"], "Glass")
        # The player passes the glass by its mask, and the beam by its height.
        walk = self.json("walk", level, "--to=5,0,0")
        self.assertTrue(walk["reached"])
        self.assert_close(walk["path"][0], [-5, 0, 0], 0.01)
        self.assertEqual(self.json("walk", level, "--to=5,0,0", "--height=1.5")["blocked_by"], "Beam")

    def test_a_scene_of_hitlabs_refers_to_its_nodes_and_it_goes_to_other_engines(self) -> None:
        self.project.write("prop.tscn", PROP.replace('parent="."]', 'parent="."]\ncollision_layer = 4'))
        level = self.project.write("level.tscn", scene(using("prop.tscn"), ROOT_NODE, instance("prop.tscn", "A#1"), instance("prop.tscn", "B"), at(5)))
        rays = DOWN, "5,10,0,0,-1,0"
        edited = self.scene({"model": "game/level.tscn", "split": True, "children": [{"node": "Level", "children": [
            {"node": "A#1", "children": [{"node": "A#1/Body", "collider": {"parts": [{"type": "sphere", "radius": 2}]}}]}]}]}, version=2)
        self.assertEqual(self.hits(edited, *rays), [("A#1/Body", 8), ("B/Body", 9.5)])
        self.assertEqual(self.hits(self.scene({"model": "game/level.tscn"}), *rays), [("level", 9.5)] * 2)
        self.run_hitlab("export", level, "--to", "gltf", "-o", "level.glb")
        self.assertEqual([distance for _, distance in self.hits(self.folder / "level.glb", *rays, options=("--layers", "2"))], [9.5] * 2)
        self.refuses(1, "would replace one of the inputs", "export", level, "--to", "godot", "-o", "game/prop.tscn")

    def test_a_gltf_that_godot_has_not_imported_yet_keeps_its_texture(self) -> None:
        self.project.write("sign.bin", struct.pack("<15f", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1))
        self.project.write("sign.gltf", json.dumps({
            "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
            "textures": [{"source": 0}], "images": [{"uri": "paint/items.png"}],
            "buffers": [{"uri": "sign.bin", "byteLength": 60}], "bufferViews": [{"buffer": 0, "byteLength": 60}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]},
                          {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2"}]}))
        texture = self.project.write("paint/items.png", SAMPLE.parent / "textures/items.png")
        level = self.project.write("level.tscn", scene(using("sign.gltf"), ROOT_NODE, instance("sign.gltf")))
        self.run_hitlab("screenshot", level, "-o", "painted.png", "--size", "96x64")
        texture.unlink()
        self.assertIn("res://paint/items.png is missing", self.run_hitlab("screenshot", level, "-o", "bare.png", "--size", "96x64").stderr)
        self.assertNotEqual((self.folder / "painted.png").read_bytes(), (self.folder / "bare.png").read_bytes())

    def test_a_shape_that_a_tool_script_builds_is_warned_of(self) -> None:
        level = self.project.write("level.tscn", scene('[ext_resource type="Script" path="res://stairs.gd" id="code"]', ROOT_NODE,
                                                       '[node name="Stairs" type="CSGBox3D" parent="."]\nuse_collision = true\nscript = ExtResource("code")'))
        for head in ("@tool\n", ""):
            self.project.write("stairs.gd", f"{head}extends CSGBox3D\n")
            self.assertEqual("res://stairs.gd has a tool script" in self.run_hitlab("cast", level, "--rays", "-", stdin="").stderr, bool(head))

    def test_opening_runs_no_code_and_writes_nothing(self) -> None:
        ran = self.folder / "ran"
        ran.mkdir()

        def code(name: str, base: str = "Node3D") -> str:
            mark = f'\tFileAccess.open("{ran}/{name}", FileAccess.WRITE)\n'
            return f"@tool\nextends {base}\nstatic func _static_init():\n{mark}func _init():\n{mark}"

        def embedded(name: str, spelling: str = "GDScript") -> str:
            return f'[sub_resource type="{spelling}" id="code"]\nscript/source = {json.dumps(code(name), ensure_ascii=False)}'

        write, scripted = self.project.write, 'script = SubResource("code")'
        write("binary.tscn", scene(embedded("binary"), BOX, ROOT_NODE, scripted, body("Body")))
        self.project.run_script("make_binary.gd", "res://binary.tscn")
        self.assertEqual([path.name for path in ran.iterdir()], ["binary"])
        (ran / "binary").unlink()
        for name, base in (("autoload", "Node"), ("node", "Node3D"), ("on_import", "EditorScenePostImport"), ("root", "Node3D"),
                           ("addons/own/plugin", "EditorPlugin"), ("addons/hitlab/lend_shapes", "Node3D"), ("shape", "BoxShape3D")):
            write(f"{name}.gd", code(name.replace("/", "_"), base))
        write("addons/own/plugin.cfg", '[plugin]\nname="own"\ndescription=""\nauthor=""\nversion="1"\nscript="plugin.gd"\n')
        write("project.godot", 'config_version=5\n[autoload]\nOwn="*res://autoload.gd"\n[editor_plugins]\nenabled=PackedStringArray("res://addons/own/plugin.cfg")\n'
                               f'[own]\nvalue=Object(GDScript,"script/source":{json.dumps(code("setting"), ensure_ascii=False)})\n')
        write("escaped.tscn", scene(embedded("escaped", r"GD\u0053cript"), BOX, ROOT_NODE, scripted, body("Body")))
        write("shape.tres", f'[gd_resource type="BoxShape3D" format=3]\n{using("shape.gd", "Script")}\n[resource]\nscript = ExtResource("shape.gd")\n')
        write("crate.glb", SAMPLE / "models/crate.glb")
        self.project.import_options("crate.glb", import_script__path="res://on_import.gd", nodes__root_script=b'Resource("res://root.gd")',
                                    nodes__root_scale=2.0, _subresources=b'{"nodes": {"PATH:crate": {"generate/physics": true}}}')
        scenes = ["binary.scn", "binary_compressed.scn", "escaped.tscn", "crate.glb"]
        level = write("level.tscn", scene(
            *map(using, scenes), using("node.gd", "Script"), using("addons/hitlab/lend_shapes.gd", "Script"), using("shape.tres", "Shape3D"),
            embedded("embedded"), ROOT_NODE, scripted, *(instance(path, f"Prop{i}") for i, path in enumerate(scenes)),
            '[node name="Own" type="StaticBody3D" parent="."]\nscript = ExtResource("node.gd")',
            '[node name="Shape" type="CollisionShape3D" parent="Own"]\nshape = ExtResource("shape.tres")\nscript = ExtResource("addons/hitlab/lend_shapes.gd")'))
        shutil.rmtree(self.project.folder / ".godot", ignore_errors=True)
        before = self.project.files()

        self.assertEqual(self.hits(level, DOWN, options=("--all",))[0][0], "Prop3/crate/StaticBody3D")
        self.assertEqual(sorted(self.hits(level, DOWN, options=("--all",)))[:4], [("Own", 9.5), *((f"Prop{i}/Body", 9.5) for i in range(3))])
        self.assertAlmostEqual(self.json("info", level)["size"][1], 1.6, 3)
        self.assertIn("crate.glb was imported without its scripts", self.run_hitlab("info", level).stderr)
        self.assertEqual((list(ran.iterdir()), self.project.files(), (self.project.folder / ".godot").exists()), ([], before, False))

    def test_a_scene_is_read_again_only_when_one_of_its_files_changes(self) -> None:
        counted = self.write("counted", f'#!/bin/sh\necho >>"{self.folder}/runs"\nexec "{os.environ["GODOT"]}" "$@"\n')
        counted.chmod(0o755)
        level = self.project.write("level.tscn", scene(using("old/prop.tscn", more='uid="uid://bcdefg"'), ROOT_NODE, instance("old/prop.tscn")))
        # Only its UID leads to the prop.
        prop = self.project.write("moved/prop.tscn", PROP.replace("format=3", 'format=3 uid="uid://bcdefg"'))
        runs = []
        for distance in (9.5, 9.5, 8.5):
            if distance < 9:
                prop.write_text(prop.read_text().replace(BOX, BOX + "\nsize = Vector3(1, 3, 1)"))
            self.assertEqual(self.hits(level, DOWN, options=("--godot", counted)), [("Prop/Body", distance)])
            runs.append(len((self.folder / "runs").read_text()))
        self.assertEqual([runs[1] - runs[0], runs[2] - runs[1]], [0, 1])

    def test_each_failure_names_its_cause(self) -> None:
        level = self.project.write("level.tscn", PROP)
        with mock.patch.dict(os.environ, {"GODOT": "", "PATH": str(self.folder)}):
            self.refuses(1, "Godot 4, which was not found", "info", level)
        self.refuses(1, "Godot is not at nowhere/godot", "info", level, "--godot", "nowhere/godot")
        version = '[ "$1" != --version ] || exec echo 4.6.3.stable\n'
        for script, words in (("echo 3.6.stable.official", "is Godot 3.6"), ("echo usage", "does not answer --version"), ("sleep 600", "hangs"),
                              (version + "sleep 600", "hangs"), (version + "echo ERROR: out of luck", "out of luck")):
            fake = self.write(f"fake{len(script)}", f"#!/bin/sh\n{script}\n")
            fake.chmod(0o755)
            with mock.patch.dict(os.environ, {"HITLAB_GODOT_TIMEOUT": "1"} if words == "hangs" else {}):
                self.refuses(1, words, "info", level, "--godot", fake)
        self.refuses(1, "outside any Godot project", "info", self.write("lone.tscn", PROP))
        self.write("old/project.godot", "config_version=4\n")
        self.refuses(1, "project of Godot 3", "info", self.write("old/level.tscn", PROP))
        self.project.write("house.blend", "BLENDER")
        for text, words in ((scene(using("gone.tscn"), ROOT_NODE, instance("gone.tscn")), "res://gone.tscn is missing"),
                            (scene(using("gone.tres", "Shape3D"), ROOT_NODE, body("Body").replace('SubResource("box")', 'ExtResource("gone.tres")')), "gone.tres is missing"),
                            (scene(using("house.blend"), ROOT_NODE, instance("house.blend")), "Open the project in Godot"),
                            (PROP.replace("SubResource(", "SubResource"), "res://level.tscn:7"),
                            (scene('[node name="Menu" type="Control"]'), "no 3D mesh")):
            self.refuses(1, words, "info", self.project.write("level.tscn", text))
        # These have no bearing on a hit.
        harmless = scene(using("gone.ogg", "AudioStream"), BOX, '[sub_resource type="Terrain3DData" id="data"]', ROOT_NODE, body("Body"),
                         '[node name="Land" type="Terrain3D" parent="."]\ndata = SubResource("data")')
        warnings = self.run_hitlab("cast", self.project.write("level.tscn", harmless), "--rays", "-", stdin=DOWN).stderr
        self.assertRegex(warnings, "(?s)gone.ogg is missing.*Terrain3D comes from an extension")


class WayBack(ProjectTest):
    PARTS = [{"type": "sphere", "center": [0, 1, 0], "radius": 0.5}, {"type": "capsule", "a": [1, 0, 0], "b": [2, 1, 0], "radius": 0.3},
             {"type": "hull", "vertices": [[0, 0, 0], [-1, 0, 0], [0, 0.4, 0], [0, 0, 1]]}]

    def give(self, node: str, parts: list[dict], code: int = 0) -> str:
        return self.run_hitlab("export", self.write("c.json", {"parts": parts}), "--to", "godot", "-o", "game/level.tscn", "--node", node, code=code).stderr

    def test_only_the_shapes_of_the_node_change(self) -> None:
        text = "; The yard\n" + scene(BOX + "  ; shared", '[sub_resource type="SphereShape3D" id="ball"]\nradius=2.0 ; tuned\n\n\n', ROOT_NODE,
                                      body("Ball", shape="ball") + '\nmetadata/note = "two\nlines"', body("A", "StaticBody3D", at(5)), body("B", "Area3D", at(9)))
        text = text.replace("\n", "\r\n").rstrip()
        level = self.project.write("level.tscn", text)
        self.give("A", [{"type": "box", "size": [1, 1, 1]}])
        self.assertEqual(level.read_bytes().decode(), text)
        self.give("Ball", [{"type": "sphere", "radius": 0.5}])
        self.assertEqual(level.read_bytes().decode(), text.replace("radius=2.0", "radius=0.5"))
        before = level.read_bytes().decode().split("\r\n")
        self.give("A", self.PARTS)
        after = iter(level.read_bytes().decode().split("\r\n"))
        self.assertEqual([line for line in before if line != 'shape = SubResource("box")' and line not in after], [])
        self.assertEqual(self.hits(level, "5,10,0,0,-1,0"), [("A", 8.5)])
        self.assertIn("only on a static body", self.give("B", [{"type": "mesh", "vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "triangles": [[0, 1, 2]]}], 1))
        self.assertIn("neither a body nor", self.give("Level", self.PARTS, 1))
        self.assertIn("no such node", self.give("C", self.PARTS, 1))

    def test_instances_and_bare_meshes_get_their_colliders_and_keep_them_in_the_editor(self) -> None:
        self.project.write("inner.tscn", PROP + '[node name="Lid" type="CollisionShape3D" parent="Body"]\n' + at(0, 3) + '\nshape = SubResource("box")\n')
        self.project.write("outer.tscn", scene(using("inner.tscn"), ROOT_NODE, instance("inner.tscn", "Inner")))
        level = self.project.write("level.tscn", scene(
            using("outer.tscn"), '[sub_resource type="BoxMesh" id="mesh"]', ROOT_NODE, instance("outer.tscn", "One"), instance("outer.tscn", "Two"), at(5),
            instance("outer.tscn", "Three"), at(10), '[node name="Bare" type="MeshInstance3D" parent="."]',
            'transform = Transform3D(2, 0, 0, 0, 2, 0, 0, 0, 2, 15, 0, 0)\nmesh = SubResource("mesh")'))
        for node, parts in (("One/Inner/Body", self.PARTS[:1]), ("Two/Inner/Body", self.PARTS), ("Bare", self.PARTS)):
            self.give(node, parts)
        rays = [f"{x},10,0,0,-1,0" for x in (0, 5, 10, 15)]
        expected = [("One/Inner/Body", 8.5), ("Two/Inner/Body", 8.5), ("Three/Inner/Body", 6.5), ("Bare/StaticBody3D", 7)]
        self.assertEqual(self.hits(level, *rays), expected)
        self.project.with_editor_script("save_again.gd")
        self.assertIn("uid=", level.read_text())
        self.assertEqual((self.hits(level, *rays), self.project.complaints()), (expected, []))
        self.assert_rays_agree(self.project, 2000, "level.tscn")


if __name__ == "__main__":
    unittest.main()
