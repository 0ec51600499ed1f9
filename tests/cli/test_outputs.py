"""No output replaces an input, and no option is ignored in silence."""
import json
import os
import re
import unittest
from pathlib import Path

from command import ROOT, CommandTest

WEDGE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
THROW = ("--from", "0,2,0", "--velocity", "0,0,0")


class Outputs(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("wedge.obj", "mtllib wedge.mtl\nusemtl paint\n" + WEDGE)
        self.write("wedge.mtl", "newmtl paint\nmap_Kd paint.png\nmap_bump bumps.png\n")
        self.write("paint.png", "a picture")
        self.write("bumps.png", "another")
        self.write("corners.bin", "\0" * 12 + "AAAA" + "\0" * 12 + "AAAA" + "\0" * 4)
        self.write("flake.gltf", {
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "corners.bin", "byteLength": 36}]})
        self.scene({"model": "wedge.obj"}, {"model": "flake.gltf", "split": True}, version=2)
        self.write("ball.json", {"parts": [{"type": "sphere", "radius": 1}]})

    def contents(self) -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def test_no_command_replaces_a_file_that_it_reads_under_any_name(self) -> None:
        of_wedge = ["wedge.obj", "wedge.mtl", "paint.png", "bumps.png"]
        of_scene = [*of_wedge, "scene.json", "flake.gltf", "corners.bin"]
        commands = [(of_scene, ["throw", "scene.json", *THROW, "--ribbon"]),
                    (of_scene, ["screenshot", "scene.json", "-o"]),
                    (of_scene, ["export", "scene.json", "--to", "gltf", "-o"]),
                    (of_wedge, ["fit", "wedge.obj", "--kind", "box", "-o"]),
                    (of_wedge, ["fit", "wedge.obj", "--kind", "box", "--to", "obj", "-o"]),
                    (of_wedge, ["experiment", "angle", "--model", "wedge.obj", "--save-scene"]),
                    ([*of_wedge, "ball.json"], ["export", "ball.json", "--model", "wedge.obj", "--to", "mjcf", "-o"]),
                    (["scene.json"], ["scene.json", "--hit-log"])]
        extensions = [".png", ".png", ".gltf", ".json", ".obj", ".png", ".xml", ".png"]
        for number, name in enumerate([*of_scene, "ball.json"]):
            for extension in set(extensions):
                (os.link if number % 2 else os.symlink)(self.folder / name, self.folder / f"{name}{extension}")
        before = self.contents()
        for (inputs, command), extension in zip(commands, extensions):
            for name in inputs:
                with self.subTest(command=command, name=name):
                    self.refuses(1, "would replace one of the inputs", *command, f"../{self.folder.name}/{name}{extension}")
        self.assertEqual(self.contents(), before)

    def test_an_extension_gets_its_format_or_a_refusal(self) -> None:
        before = self.contents()
        for right, *command in [(".json", "fit", "absent.obj", "-o", "a.usd"),
                                (".tscn", "fit", "absent.obj", "--to", "godot", "-o", "a.json"),
                                (".gltf or .glb", "export", "scene.json", "--to", "gltf", "-o", "a.fbx"),
                                (".urdf", "export", "ball.json", "--to", "urdf", "-o", "a.sdf"),
                                (".json", "hitboxes", "absent.glb", "-o", "a.tscn")]:
            self.refuses(2, f"must end in {right}", *command)
        self.assertEqual(self.contents(), before)
        for name, mark in [("a.TSCN", b"[gd_scene"), ("a.glb", b"glTF"), ("a.xml", b"<mujoco"), ("a.urdf", b"<robot"),
                           ("a.json", b"hitlab-collider"), ("a", b"hitlab-collider")]:
            self.run_hitlab("fit", "wedge.obj", "--kind", "box", "-o", name)
            self.assertIn(mark, (self.folder / name).read_bytes()[:200])

    def test_a_scene_is_replaced_only_by_a_scene(self) -> None:
        self.write("damaged.json", '{"format": "hitlab-scene", "objects": [')
        before = self.contents()
        for scene in ("scene.json", "damaged.json"):
            self.refuses(1, "would replace a scene", "fit", "wedge.obj", "--kind", "box", "-o", scene)
            self.refuses(1, "would replace a scene", "export", "ball.json", "--to", "unity", "-o", scene)
        self.assertEqual(self.contents(), before)
        self.run_hitlab("fit", "wedge.obj", "--kind", "box", "-o", "ball.json")
        self.run_hitlab("experiment", "angle", "--model", "wedge.obj", "--save-scene", "scene.json")
        self.assertNotIn("flake", (self.folder / "scene.json").read_text())

    def test_a_batch_keeps_a_texture_that_has_the_name_of_its_sheet(self) -> None:
        self.write("props/a.obj", "mtllib a.mtl\nusemtl paint\n" + WEDGE)
        self.write("props/a.mtl", "newmtl paint\nmap_Kd sheet.png\n")
        texture = self.write("props/sheet.png", "a picture")
        self.refuses(1, "would replace one of the inputs", "fit", "props", "--kind", "box", "--out-dir", "props")
        self.assertEqual(texture.read_text(), "a picture")

    def test_a_batch_accounts_for_every_file(self) -> None:
        unread = [f"{number}.blend" for number in range(7)]
        for name in ["a.obj", "b/c.obj", ".d.obj", "a.collider.obj", "._a.obj", "a.png", "notes.txt", *unread]:
            self.write(f"props/{name}", WEDGE)
        counts = self.json("fit", "props", "--kind", "box", "--out-dir", "out")
        self.assertEqual([counts[key] for key in ("fitted", "left_out", "other_files")], [2, [".d.obj", "a.collider.obj", *unread], 3])

    def test_only_the_guard_and_our_own_stores_write_files(self) -> None:
        writing = re.compile(r"\bwrite_files?\(|ofstream")
        sources = [path for folder in ("app", "core") for path in (ROOT / folder).rglob("*.?pp")]
        self.assertEqual({path.stem for path in sources if writing.search(path.read_text())},
                         {"project", "runner", "files", "output_guard", "hit_log",
                          "application", "fit_store", "output_folder", "saver", "settings"})

    def test_an_option_without_effect_is_named(self) -> None:
        cast, fit = ("cast", "wedge.obj", "--rays", "-"), ("fit", "wedge.obj", "--kind", "box", "-o", "out.json")
        export = ("export", "ball.json", "-o", "out", "--to")
        for command, option in [(cast, ["--batch"]), ((*cast, "--closest"), ["--radius", 1]),
                                (("throw", "wedge.obj", *THROW), ["--wind", "1,0,0"]),
                                (("throw", "wedge.obj", *THROW), ["--ribbon-width", 1]),
                                (("measure", "wedge.obj", "--from", "0,0,0", "--to", "1,0,0"), ["--samples", 9]),
                                (fit, ["--mass", 2]), (fit, ["--triangles", 9]), (fit, ["--vertices", 9]), (fit, ["--refit"]),
                                (fit, ["--symmetric"]),
                                ((*export, "godot"), ["--importer"]), ((*export, "obj"), ["--free"])]:
            with self.subTest(option=option):
                self.assertNotIn("no effect", self.run_hitlab(*command).stderr)
                self.assertIn(f"{option[0]} has no effect", self.run_hitlab(*command, *option).stderr)
        self.assertIn("no effect on a scene", self.run_hitlab("cast", "scene.json", "--rays", "-", "--unit", "mm").stderr)

    def test_an_unknown_field_of_a_stored_fit_is_named_and_kept(self) -> None:
        self.write("props/a.obj", WEDGE)
        self.run_hitlab("fit", "props", "--kind", "box", "--out-dir", "out")
        stored = self.folder / "out/.hitlab/fits/a.obj.json"
        fit = json.loads(stored.read_text())
        fit["settings"]["margin"] = 1
        stored.write_text(json.dumps(fit))
        self.assertIn("settings.margin: unknown field", self.run_hitlab("fit", "props", "--kind", "hull", "--out-dir", "out").stderr)
        self.assertEqual(json.loads(stored.with_suffix(".json.bak").read_text()), fit)


if __name__ == "__main__":
    unittest.main()
