"""Exports, imported, edited and simulated in Godot."""
import math
import unittest

from godot import DATA, ENGINES, ROOT, SAMPLE, ProjectTest, classes, retargeting
from character import FIGURE
from exported import LEVEL

WEDGE = ROOT / "tests/fixtures/wedge.obj"
TEXTURED = "mtllib box.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0 0\nvt 1 1\nf 1/1 3/2 2/1\nf 1/1 2/2 4/1\nf 1/1 4/2 3/1\nf 2/1 3/2 4/1\n"
PARTS = [{"type": "box", "center": [1, 0, 0], "size": [1, 2, 0.5], "rotation": [0.1, 0.7, 0.1, 0.7]}, {"type": "sphere", "center": [0, 2, 0], "radius": 0.5},
         {"type": "capsule", "a": [-1, 0, 0], "b": [-2, 1, 1], "radius": 0.3}, {"type": "cylinder", "a": [0, 0, 2], "b": [1, 1, 2], "radius": 0.4},
         {"type": "hull", "vertices": [[0, 0, -1], [1, 0, -1], [0, 1, -1], [0, 0, -2]]}]


class Exports(ProjectTest):
    def export(self, source: object, name: str, *options: object) -> None:
        source = self.write("c.json", {"version": 2, "parts": source}) if isinstance(source, list) else source
        self.run_hitlab("export", source, "--to", "godot" if name.endswith(".tscn") else "gltf", "-o", self.project.folder / name, *options)

    def test_what_was_added_in_the_editor_survives_an_export(self) -> None:
        def export_all(*parts: dict) -> None:
            self.export(list(parts), "prop.tscn", "--model", "game/wedge.obj", "--free", "--friction", "0.3")
            self.export(LEVEL, "level.tscn")
            self.export([{**part, "bone": "head"} for part in parts], "figure.tscn", "--model", "game/figure.glb")

        def described() -> tuple[list, list]:
            return self.project.run_script("describe_edits.gd"), self.project.complaints()

        for name, content in (("own.gd", "extends Node3D\n@export var health = 1\n"), ("wedge.obj", WEDGE), ("figure.glb", FIGURE)):
            self.project.write(name, content)
        box, ball = {"type": "box", "name": "lid", "size": [1, 1, 1]}, {"type": "sphere", "name": "knob's", "radius": 0.5}
        export_all(box, ball)
        self.project.with_editor_script("edit_exports.gd")
        saved = {path: path.read_text() for path in self.project.folder.glob("*.tscn")}
        before, _ = described()
        self.assertEqual(before[0], [7, "CollisionShape3D", True, 1, 2])

        export_all(box, ball)
        self.assertEqual({path: path.read_text() for path in saved}, saved)
        export_all(ball, *({**box, "name": name} for name in "ab"))
        emptied = [7, "Node3D", True, 1, 3]
        self.assertEqual(described(), ([emptied, before[1], emptied], []))
        export_all(box, ball)
        self.assertEqual(described(), (before, []))
        self.assertEqual(list(self.project.folder.glob("*.bak")), [])

    def test_props_follow_the_project_and_play_in_it(self) -> None:
        project = self.project
        for name, options in (("half", {"nodes__root_scale": 0.5}), ("root", {"nodes__root_scale": 3.0, "nodes__apply_root_scale": False}),
                              ("body", {"nodes__root_scale": 2.0, "_subresources": b'{"nodes": {"PATH:crate": {"generate/physics": true}}}'})):
            project.write(f"models/{name}.glb", SAMPLE / "models/crate.glb")
            project.import_options(f"models/{name}.glb", **options)
        project.write("models/wedge.obj", WEDGE)
        project.import_options("models/wedge.obj", "wavefront_obj", scale_mesh=b"Vector3(2, 1, 3)", offset_mesh=b"Vector3(0, 1, 0)")
        self.run_hitlab("fit", "game/models", "--to", "godot", "--out-dir", "game/props")
        self.assertEqual([path.name for path in (project.folder / "props").glob("*.glb")], ["body.collider_model.glb"])
        self.write("outside/box.mtl", f"newmtl paint\nmap_Kd {ROOT}/assets/textures/items.png\n")
        for name in "ab":
            self.write(f"outside/{name}.obj", TEXTURED)
        self.run_hitlab("fit", "outside", "--to", "godot", "--out-dir", "game/items", "--mesh-library")
        self.assertEqual(len(list((project.folder / "items").glob("texture*.png"))), 1)

        self.export(PARTS, "parts.tscn")
        self.export(PARTS, "parts.glb")
        self.export(LEVEL, "level.glb")
        self.export(PARTS[:1], "turned.tscn", "--free", "--mass", "12")
        self.export(PARTS[:1], "turned.glb", "--free", "--mass", "12")
        self.export([{"type": "sphere", "radius": 0.2}], "ball.tscn", "--free", "--bounciness", "0.8")
        project.write("gltf.tscn", '[gd_scene format=3]\n[ext_resource type="PackedScene" path="parts.glb" id="1"]\n[node name="parts" instance=ExtResource("1")]\n')
        project.run("--import")
        self.assertEqual((project.complaints(), list(project.folder.rglob("*.translation"))), ([], []))

        *props, item, turned, turned_gltf, level = project.run_script(
            "inspect.gd", *(f"props/{name}.collider.tscn" for name in ("half", "root", "body", "wedge")), "items/a.collider.tscn", "turned.tscn", "turned.glb", "level.glb")
        for nodes in [*props, item]:
            self.assert_wraps(nodes)
            self.assertEqual(classes(nodes, "Body3D"), ["StaticBody3D"])
        self.assertEqual([node["class"] for node in item[1:]], ["MeshInstance3D", "StaticBody3D", "CollisionShape3D"])
        self.assertIn("RigidBody3D", classes(level, "Body3D"))
        # A box of 12 kg has moments of b² + c² about its own axes, and these mix by the squares of the rotation.
        x, y, z, w = PARTS[0]["rotation"]
        turn = [[1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)], [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
                [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)]]
        for nodes in (turned, turned_gltf):
            self.assert_close(next(node["inertia"] for node in nodes if "inertia" in node), [sum(a * a * b for a, b in zip(row, (4.25, 1.25, 5))) for row in turn], 1e-3)

        rays = [f"{x / 10},9,{z / 10},0,-1,0" for x in range(-25, 25) for z in range(-25, 25)]
        ours = self.scene({"model": "cube", "collider": {"parts": PARTS}}, version=2)
        for scene in ("parts.tscn", "gltf.tscn"):
            self.assert_close(*([distance for _, distance in self.hits(target, *(ray.replace(",9,", "13,9,", 1).replace(",0,-1", "17,0,-1") for ray in rays))]
                                for target in (project.folder / scene, ours)), 2e-3)
        for engine in ENGINES:
            project.use(engine)
            ((hits, wrong),) = project.compare_rays(2000, "parts.tscn")
            self.assertTrue(hits > 1000 and len(wrong) <= 2, (hits, wrong))
            (ball,) = project.run_script("drop.gd", "ball.tscn")
            self.assertAlmostEqual(ball["rise"] / ball["fall"], 0.8, delta=0.03, msg=engine)

    def test_hitboxes_follow_their_clips_and_push_nothing(self) -> None:
        self.project.write("project.godot", "config_version=5\n[animation]\ncompatibility/default_parent_skeleton_in_mesh_instance_3d=true\n")
        # Godot's optimiser would move the bones by millimetres.
        exact = b'{"nodes": {"PATH:AnimationPlayer": {"optimizer/enabled": false}}}'
        characters = {"plain": (FIGURE, {"_subresources": exact}), "scaled": (FIGURE, {"nodes__root_scale": 0.5, "_subresources": exact}),
                      "retargeted": (FIGURE, {"nodes__root_scale": 2.0, "_subresources": retargeting()})}
        if DATA.exists():
            characters["stretched"] = (DATA / "models/characters/mannequin/mannequiny.glb", {})
        for name, (model, options) in characters.items():
            self.project.write(f"{name}.glb", model)
            self.project.import_options(f"{name}.glb", **options)
            if not (hitboxes := self.folder / f"{model.stem}.json").exists():
                self.run_hitlab("hitboxes", model, "-o", hitboxes)
            self.export(hitboxes, f"{name}.tscn", "--model", f"game/{name}.glb", *(["--body", "static"] if name == "plain" else []))
        self.assertEqual(list(self.project.folder.glob("*_model.glb")), [])
        self.export(self.folder / "figure.json", "in_gltf.glb", "--model", FIGURE)
        self.project.run("--import")
        # The skeleton is the same if it comes from the cache of an older project.
        exported = (self.project.folder / "retargeted.tscn").read_text()
        self.export(self.folder / "figure.json", "retargeted.tscn", "--model", "game/retargeted.glb")
        self.assertEqual((self.project.folder / "retargeted.tscn").read_text(), exported)
        self.assertEqual(len(classes(self.project.run_script("inspect.gd", "in_gltf.glb")[0], "StaticBody3D")), 16)
        for engine in ENGINES:
            self.project.use(engine)
            for name, played in zip(characters, self.project.run_script("play_character.gd", *(f"{name}.tscn" for name in characters)), strict=True):
                self.assertEqual((played["hitboxes"], played["moved"]), (16, 0), (name, engine))
                self.assertGreater(min(played["shares"]), 0.9, (name, engine))
                if name in ("plain", "scaled"):
                    # Godot Physics lets a few rays through its capsules.
                    share = self.share_hit_otherwise(played["rays"], characters[name][1].get("nodes__root_scale", 1))
                    self.assertLessEqual(share, 0 if "Jolt" in engine else 0.01, (name, engine))
            self.assertEqual(self.project.complaints(), [])

    def share_hit_otherwise(self, clips: dict[str, list], scale: float) -> float:
        hits = wrong = 0
        for clip, rows in clips.items():
            rays = [",".join(str(value / scale) for value in row[:3]) + ",0,0,-1" for row in rows]
            ours = self.rows("cast", FIGURE, "--collider-file", "figure.json", "--clip", clip, "--at", 0.5, "--rays", "-", stdin="\n".join(rays))
            distances = {int(hit["ray"]): float(hit["distance"]) * scale for hit in ours}
            hits += len(distances)
            wrong += sum(abs(distances.get(index, -1) - row[3]) > 2e-3 for index, row in enumerate(rows))
        self.assertGreater(hits, 500)
        return wrong / hits

    def test_the_preview_of_a_throw_flies_as_hitlab_does(self) -> None:
        yard = self.scene({"model": "cube", "position": [0, -0.5, 0], "scale": [40, 1, 40]}, {"model": "cube", "position": [5, 2, 0], "scale": [0.2, 4, 9], "layer": 2})
        self.export(yard, "level.tscn")
        self.project.run("--import")
        throws = (["--velocity=9,2,1", "--bounces=3"], ["--velocity=-2,8,3", "--drag=0.7", "--wind=-1,0,2", "--bounces=9", "--bounciness=0.7", "--fuse=2.013"])
        flights = [self.json("throw", "game/level.tscn", "--from=0,1.5,0", "--physics=simple", *options, "--script", f"game/throw{i}.gd") for i, options in enumerate(throws)]
        self.assertLess(flights[0]["end"][0], 5)
        # From hitlab's own scene it flies through the wall, by Unity's rule. Godot has no such rule.
        self.assertGreater(self.json("throw", yard, "--from=0,1.5,0", *throws[0], "--script", "game/throw2.gd")["end"][0], 5)
        for engine in ENGINES:
            self.project.use(engine)
            for flight, points in zip([*flights, flights[0]], self.project.run_script("preview.gd", "res://level.tscn", "throw0.gd", "throw1.gd", "throw2.gd"), strict=True):
                self.assertEqual(len(points), len(flight["points"]), engine)
                self.assertLess(max(map(math.dist, points, flight["points"])), 2e-3, engine)


if __name__ == "__main__":
    unittest.main()
