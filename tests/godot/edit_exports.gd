# Gives the root of three scenes a script, and their first shape a group, a child and a signal.
@tool
extends EditorPlugin


func _ready():
	await EditorInterface.get_resource_filesystem().filesystem_changed
	await get_tree().create_timer(0.2).timeout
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
		EditorInterface.save_scene_as(path, false)
	get_tree().quit()
