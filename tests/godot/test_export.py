"""Exports, edited and simulated in Godot 4. The variable GODOT or the path names it."""
import json
import math
import os
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from command import FIXTURES, MODELS
from exported import LEVEL, ExportTest

GODOT = os.environ.get("GODOT") or shutil.which("godot")
PLUGIN = '[plugin]\nname="edit"\ndescription=""\nauthor=""\nversion="1"\nscript="edit.gd"\n'
# Gives the root a script, and the first shape a group, a child, a property and a signal.
EDIT = """@tool
extends EditorPlugin
func _enter_tree():
    await get_tree().create_timer(1).timeout
    while EditorInterface.get_resource_filesystem().is_scanning():
        await get_tree().process_frame
    for path in ["res://prop.tscn", "res://level.tscn", "res://figure.tscn"]:
        EditorInterface.open_scene_from_path(path)
        await get_tree().process_frame
        var root = EditorInterface.get_edited_scene_root()
        root.set_script(load("res://own.gd"))
        root.set("health", 7)
        var shape = root.find_children("*", "CollisionShape3D")[0]
        var lamp = OmniLight3D.new()
        lamp.name = "lamp"
        shape.add_child(lamp)
        lamp.owner = root
        shape.add_to_group("loot", true)
        shape.visibility_changed.connect(Callable(lamp, "hide"), CONNECT_PERSIST)
        EditorInterface.save_scene()
    get_tree().quit()
"""
DESCRIBE = """extends SceneTree
func _init():
    for name in ["prop", "level", "figure"]:
        var root = load("res://%s.tscn" % name).instantiate()
        var holder = root.find_child("lamp").get_parent()
        var signals = holder.get_signal_connection_list("visibility_changed").size()
        print("said ", JSON.stringify([root.health, holder.get_class(), holder.is_in_group("loot"), signals,
            root.find_children("*", "CollisionShape3D").filter(func(each): return each.shape != null).size()]))
        root.free()
    quit()
"""
DROP = """extends SceneTree
var ball
var fastest = Vector2()
func _initialize():
    var ground = StaticBody3D.new()
    var shape = CollisionShape3D.new()
    shape.shape = BoxShape3D.new()
    ground.add_child(shape)
    root.add_child(ground)
    ball = load("res://ball.tscn").instantiate()
    ball.position.y = 3
    root.add_child(ball)
func _physics_process(_step):
    fastest = Vector2(max(fastest.x, -ball.linear_velocity.y), max(fastest.y, ball.linear_velocity.y))
    if Engine.get_physics_frames() == 90:
        print("said ", fastest.y / fastest.x)
        quit()
"""


@unittest.skipUnless(GODOT, "Godot 4 is not installed")
class InGodot(ExportTest):
    def godot(self, *arguments: str) -> list:
        done = subprocess.run([GODOT, "--headless", "--path", self.folder, *arguments], capture_output=True, text=True, timeout=120)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.errors = done.stderr
        return [json.loads(line[5:]) for line in done.stdout.splitlines() if line.startswith("said ")]

    def export_all(self, *parts: dict) -> None:
        self.export(self.write("c.json", {"parts": parts}), "godot", "prop.tscn", "--model", "wedge.obj", "--free", "--friction", "0.3")
        self.export(LEVEL, "godot", "level.tscn")
        hitboxes = self.write("h.json", {"parts": [{**part, "bone": "head"} for part in parts]})
        self.export(hitboxes, "godot", "figure.tscn", "--model", "figure.glb")

    def test_what_was_added_in_the_editor_survives_an_export(self) -> None:
        self.write("project.godot", 'config_version=5\n[editor_plugins]\nenabled=PackedStringArray("res://addons/edit/plugin.cfg")\n')
        for name, text in (("addons/edit/plugin.cfg", PLUGIN), ("addons/edit/edit.gd", EDIT), ("describe.gd", DESCRIBE),
                           ("own.gd", "extends Node3D\n@export var health = 1\n")):
            self.write(name, text)
        for model in (FIXTURES / "wedge.obj", MODELS / "figure.glb"):
            shutil.copy(model, self.folder)
        box, ball = {"type": "box", "name": "lid", "size": [1, 1, 1]}, {"type": "sphere", "name": "knob's", "radius": 0.5}
        self.export_all(box, ball)
        self.godot("--editor")
        uids = {path: path.read_text().split('uid="')[1].split('"')[0] for path in self.folder.glob("*.tscn")}
        before = self.godot("-s", "describe.gd")
        self.assertEqual(before[0], [7, "CollisionShape3D", True, 1, 2])

        self.export_all(ball, *({**box, "name": name} for name in "ab"))
        emptied = [7, "Node3D", True, 1, 3]
        self.assertEqual((self.godot("-s", "describe.gd"), self.errors), ([emptied, before[1], emptied], ""))
        self.export_all(box, ball)
        self.assertEqual((self.godot("-s", "describe.gd"), self.errors), (before, ""))
        self.assertTrue(all(uid in path.read_text().splitlines()[0] for path, uid in uids.items()))
        self.assertEqual(list(self.folder.glob("*.bak")), [])

    def test_a_ball_rebounds_off_a_default_floor_as_asked(self) -> None:
        self.write("drop.gd", DROP)
        self.export(self.write("c.json", {"parts": [{"type": "sphere", "radius": 0.2}]}), "godot", "ball.tscn", "--free", "--bounciness", "0.8")
        for engine in ("GodotPhysics3D", "Jolt Physics"):
            self.write("project.godot", f'config_version=5\n[physics]\n3d/physics_engine="{engine}"\n')
            (rebound,) = self.godot("--fixed-fps", "60", "-s", "drop.gd")
            self.assertTrue(math.isclose(rebound, 0.8, abs_tol=0.03), (engine, rebound))


if __name__ == "__main__":
    unittest.main()
