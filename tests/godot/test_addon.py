"""The add-on, in Godot's editor."""
import json
import os
import shutil
import unittest

from godot import ENGINES, ROOT, SAMPLE, Project, ProjectTest, classes, retargeting
from exported import godot_numbers, godot_sections

FIGURE = ROOT / "assets/models/figure.glb"
CRATE, DOORWAY = (SAMPLE / f"models/{name}.glb" for name in ("crate", "doorway"))
CARRIER = """[gd_scene format=3]
[ext_resource type="PackedScene" path="res://shapes.glb" id="1"]
[node name="Own" type="StaticBody3D"]
[node name="Model" parent="." instance=ExtResource("1")]
transform = Transform3D(0, 0, 1, 0, 1, 0, -1, 0, 0, 0, 2, 0)
"""
# The last two are a collider for Godot, and one for Unreal.
SUFFIXED = "".join(f"o {name}\n" + "".join(f"v {x * size} {y * size} {z * size}\n" for x, y, z in ((0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)))
                   + "f -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\nf -3 -2 -1\n" for name, size in (("rock-col", 1), ("wall-colonly", 3), ("UCX_rock", 2)))


class Addon(ProjectTest):
    def without_hitlab(self, name: str) -> Project:
        """Returns a teammate's copy of the project, imported."""
        copy = Project(self.folder / name, self.project.folder)
        copy.run("--import", environment={**os.environ, "PATH": str(self.folder)})
        return copy

    def test_models_get_what_their_options_ask_for_also_on_a_machine_without_hitlab(self) -> None:
        options = {
            "static": (DOORWAY, {"hitlab__layers": 4, "nodes__root_scale": 0.5}),
            "shots": (DOORWAY, {"hitlab__collider": "shots", "hitlab__parts": 3, "hitlab__body": "trigger"}),
            "moving": (CRATE, {"hitlab__body": "moving", "nodes__root_scale": 2.0, "nodes__apply_root_scale": False}),
            "rigid root": (CRATE, {"hitlab__body": "moving", "nodes__root_type": "RigidBody3D", "hitlab__mass": 6.0}),
            "shapes": (DOORWAY, {"hitlab__body": "shapes"}),
            "$(item) 'é'": (DOORWAY, {"hitlab__body": "mesh_library"}),
            "figure": (FIGURE, {"hitlab__collider": "hitboxes", "hitlab__solid": True, "nodes__root_scale": 1.5, "_subresources": retargeting()}),
            "plain": (CRATE, {"hitlab__collider": "none"})}
        for name, (model, own) in options.items():
            self.project.write(f"{name}.glb", model)
            self.project.import_options(f"{name}.glb", **{"hitlab__collider": "contact", **own})
        self.project.write("suffixes.obj", SUFFIXED)
        self.project.import_options("suffixes.obj", hitlab__collider="contact")
        self.project.write("carrier.tscn", CARRIER)
        self.run_hitlab("addon", "game")
        self.project.run("--import")
        self.assertEqual(self.project.complaints(), [])

        scenes = [*(f"{name}.glb" for name in options), "suffixes.obj"]
        inspected = static, shots, moving, rigid, shapes, item, figure, plain, suffixes = self.project.run_script("inspect.gd", *scenes)
        for nodes in (static, moving, rigid, shapes, item, suffixes):
            self.assert_wraps(nodes)
        self.assertEqual([classes(nodes, "Body3D") + classes(nodes, "Area3D") for nodes in (static, shots, moving, rigid, shapes, plain, suffixes)],
                         [["StaticBody3D"], ["Area3D"], ["RigidBody3D"], ["RigidBody3D"], [], [], ["StaticBody3D"]])
        self.assertEqual([node["layers"] for node in static if node["layers"]], [4])
        self.assertEqual(len(classes(shots, "Shape3D")), 3)
        self.run_hitlab("fit", CRATE, "--free", "-o", "crate.tscn")
        exported = next(each for each in godot_sections((self.folder / "crate.tscn").read_text()) if "mass" in each)
        mass, inertia = float(exported["mass"]), godot_numbers(exported["inertia"])[0]
        self.assert_close([moving[1]["mass"] / mass, rigid[0]["mass"], rigid[0]["inertia"][0] / inertia * mass], [8, 6, 6], 0.02)
        self.assertEqual([node["path"] for node in item if node["layers"]], ["doorway/StaticBody3D"])
        self.assertEqual(classes(suffixes, "MeshInstance3D"), ["MeshInstance3D"])
        self.assert_rays_agree(self.project, 2000, "carrier.tscn")
        for engine in ENGINES:
            self.project.use(engine)
            for dropped in self.project.run_script("drop.gd", "moving.glb", "rigid root.glb"):
                self.assertAlmostEqual(dropped["lowest"], 0, delta=0.025)
            (played,) = self.project.run_script("play_character.gd", "figure.glb")
            self.assertEqual((played["hitboxes"], played["moved"], self.project.complaints()), (16, 0, []))
            self.assertGreater(min(played["shares"]), 0.9)

        # hitlab reads the stored shapes too, in a clone that Godot has never opened.
        clone = Project(self.folder / "clone", self.project.folder)
        self.assertEqual(self.hits(clone.folder / "carrier.tscn", "0,10,0,0,-1,0"), self.hits(self.project.folder / "carrier.tscn", "0,10,0,0,-1,0"))
        # Without compression the vertices round otherwise, as on another machine.
        options_file = self.project.folder / "static.glb.import"
        options_file.write_text(options_file.read_text().replace("force_disable_compression=false", "force_disable_compression=true"))
        teammate = self.without_hitlab("teammate")
        self.assertEqual(teammate.complaints(), [])
        self.assertEqual(*([[node for node in nodes if node.get("shape")] for nodes in each] for each in (teammate.run_script("inspect.gd", *scenes), inspected)))
        self.assertEqual(*({path.name: content for path, content in each.files().items()} for each in (teammate, self.project)))

    def test_a_fit_follows_its_model_and_a_review_and_is_never_lost(self) -> None:
        for name in ("changed", "chosen", "damaged"):
            self.project.write(f"props/{name}.glb", CRATE)
            self.project.import_options(f"props/{name}.glb", hitlab__collider="contact", nodes__root_scale=0.5)
        self.run_hitlab("addon", "game")
        self.project.run("--import")
        self.project.write("props/changed.glb", DOORWAY)
        self.project.write("props/damaged.glb.hitlab", "<<<<<<< ours\n")
        self.run_hitlab("fit", "game/props", "--out-dir", "out")
        choice = json.loads((self.folder / "out/.hitlab/fits/chosen.glb.json").read_text())
        self.project.write("props/.hitlab/fits/chosen.glb.json", json.dumps({**choice, "by_hand": True, "chosen_at": 1, "parts": [{"type": "sphere", "radius": 1}]}))
        models = [f"props/{name}.glb" for name in ("changed", "chosen", "damaged")]
        for name in ("doorway.glb", "doorway.glb.hitlab"):
            self.project.write(name, ROOT / "tests/fixtures/stored/godot" / name)
        self.project.import_options("doorway.glb", hitlab__collider="contact")

        teammate = self.without_hitlab("teammate")
        said = teammate.complaints()
        self.assertRegex("\n".join(said), "(?s)changed.glb has changed, but keeps its stored collider: hitlab was not found.*damaged.glb gets no collider")
        self.assertEqual([classes(nodes, "Shape3D") for nodes in teammate.run_script("inspect.gd", *models)], [["CollisionShape3D"]] * 2 + [[]])
        self.assertNotIn("doorway", "".join(said))
        self.assert_wraps(teammate.run_script("inspect.gd", "doorway.glb")[0])

        self.project.run("--import")
        self.assertEqual(self.project.complaints(), [])
        changed, chosen, damaged = self.project.run_script("inspect.gd", *models)
        self.assert_wraps(changed)
        self.assert_wraps(damaged)
        self.assertEqual(chosen[-1]["shape"], "SphereShape3D")
        self.assert_close(chosen[-1]["max"], [0.5] * 3, 1e-3)
        self.assertEqual((self.project.folder / "props/damaged.glb.hitlab.bak").read_text(), "<<<<<<< ours\n")

    def test_the_sample_project_from_install_to_play(self) -> None:
        shutil.rmtree(self.project.folder)
        project = Project(self.project.folder, SAMPLE)
        self.assertEqual([self.json("addon", "game")["written"] > 0 for _ in range(2)], [True, False])
        project.import_options("models/stairs.glb", hitlab__collider="contact")
        before, fitted, undone, again = project.with_editor_script("fit_selected.gd")
        self.assertEqual(project.complaints(), [])
        self.assertEqual((undone, again), (before, fitted))
        self.assertEqual([shape for body, shape in fitted if body == "Barrel"], ["CylinderShape3D"])
        self.assertEqual([body for body, _ in fitted if "Stairs" in body], ["Stairs/StaticBody3D2"])
        self.assertIn("Doorway/StaticBody3D", [body for body, _ in fitted])
        self.assert_rays_agree(project, 2000, "yard.tscn")
        self.assertTrue(self.json("walk", "game/yard.tscn", "--to=0,0,-4")["reached"])
        project.run("--quit-after", "30")
        self.assertEqual(project.complaints(), [])

    def test_the_scripts_are_fully_typed(self) -> None:
        self.run_hitlab("addon", "game")
        scripts = [path for folder in ("godot/reader", "godot_project") for path in (ROOT / "assets" / folder).glob("*.gd")]
        for script in scripts:
            self.project.write(f"addons/reader/{script.name}", script)
        warnings = "untyped_declaration unsafe_method_access unsafe_property_access unsafe_call_argument unused_variable unused_parameter shadowed_variable"
        self.project.write("project.godot", "config_version=5\n[debug]\ngdscript/warnings/directory_rules={}\n" +
                           "".join(f"gdscript/warnings/{name}=2\n" for name in warnings.split()))
        self.project.write("addons/reader/untyped.gd", "var count = 1\n")
        paths = [f"res://{path.relative_to(self.project.folder)}" for path in self.project.folder.rglob("*.gd")]
        self.project.write("load.gd", f"extends SceneTree\nfunc _init() -> void:\n\tfor path: String in {json.dumps(paths)}:\n\t\tload(path)\n\tquit()\n")
        self.project.run("--script", "load.gd")
        self.assertEqual(len([line for line in self.project.complaints() if "SCRIPT ERROR" in line]), 1, self.project.log)


if __name__ == "__main__":
    unittest.main()
