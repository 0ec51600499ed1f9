# Fits nodes of the sample's scene through the add-on's menu, undoes and redoes that, and saves. Prints the shapes after each step.
@tool
extends EditorPlugin


func _ready() -> void:
	await EditorInterface.get_resource_filesystem().filesystem_changed
	await get_tree().create_timer(0.2).timeout
	EditorInterface.open_scene_from_path("res://yard.tscn")
	await get_tree().process_frame
	var scene := EditorInterface.get_edited_scene_root()
	var addon: Node = get_parent().get_children().filter(func(node: Node) -> bool: return node.has_method("run"))[0]
	var history := get_undo_redo().get_history_undo_redo(get_undo_redo().get_object_history_id(scene))
	_say(scene)
	for name: String in ["Barrel", "Doorway", "Stairs"]:
		EditorInterface.get_selection().add_node(scene.get_node(name))
	await get_tree().process_frame
	await addon.call("run", 0)
	_say(scene)
	history.undo()
	_say(scene)
	history.redo()
	await addon.call("run", 0)
	_say(scene)
	EditorInterface.save_scene_as("res://yard.tscn", false)
	get_tree().quit()


func _say(scene: Node) -> void:
	var shapes := scene.find_children("*", "CollisionShape3D").filter(func(shape: Node) -> bool: return not shape.get("disabled"))
	print("said ", JSON.stringify(shapes.map(func(shape: Node) -> Array: return [scene.get_path_to(shape.get_parent()), shape.get("shape").get_class()])))
