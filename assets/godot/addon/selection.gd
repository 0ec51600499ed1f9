@tool
## Fits colliders to nodes of the scene that is being edited.
extends RefCounted

const Bodies := preload("bodies.gd")
const Meshes := preload("meshes.gd")
const Program := preload("program.gd")
## A shape that was fitted to one mesh of a body names that mesh in this metadata.
const FITTED_TO: StringName = &"_hitlab_fitted_to"


## Fits each node in the background, and applies all fits as one step of `history`. Returns a message for each failure.
static func fit_nodes(nodes: Array[Node], collider: String, history: EditorUndoRedoManager) -> PackedStringArray:
	var program := Program.find()
	if not program:
		return [Program.MISSING]
	var scene := EditorInterface.get_edited_scene_root()
	var fits: Dictionary[int, ConfigFile] = {}
	var failures: PackedStringArray = []
	for id: int in nodes.map(func(node: Node) -> int: return node.get_instance_id()):
		var node := instance_from_id(id) as Node3D
		if not node or not node.is_inside_tree():
			continue
		var name := node.name
		var answer := await _answer_for(node, program, collider)
		if answer.has("error"):
			failures.append("%s: %s" % [name, answer["error"]])
			continue
		fits[id] = ConfigFile.new()
		fits[id].parse(answer["text"] as String)
	if scene != EditorInterface.get_edited_scene_root():
		return ["The fit is dropped, as another scene is being edited now"]
	if not fits.is_empty():
		history.create_action("Fit Collider", UndoRedo.MERGE_DISABLE, scene)
		for id in fits:
			var node := instance_from_id(id) as Node3D
			if node and node.is_inside_tree():
				_apply(node, fits[id], scene, history)
				print("hitlab: %s: %s" % [node.name, fits[id].get_value("end", "summary")])
		history.commit_action()
	return failures


static func _answer_for(node: Node3D, program: String, collider: String) -> Dictionary:
	var frame := node.global_transform.orthonormalized().affine_inverse() * node.global_transform
	var surfaces := Meshes.surfaces_of(node, Meshes.visible_below(node), frame)
	if surfaces.is_empty():
		return {"error": "it has no visible mesh"}
	var body := _body_for(node)
	var inputs: Array[Dictionary] = [{"bytes": Meshes.as_ply(surfaces), "extension": "ply"}]
	var thread := Thread.new()
	thread.start(Program.fit.bind(program, {"collider": collider, "is_static": not body or body is StaticBody3D}, inputs))
	while thread.is_alive():
		await EditorInterface.get_base_control().get_tree().process_frame
	return thread.wait_to_finish()


## Returns the node itself, or else a child, or else its parent, if that is a body. Otherwise it returns null.
static func _body_for(node: Node3D) -> CollisionObject3D:
	var scene := EditorInterface.get_edited_scene_root()
	if node is CollisionObject3D:
		return node
	for child in node.get_children():
		if child is StaticBody3D and child.owner == scene and Meshes.visible_below(child).is_empty():
			return child
	return node.get_parent() as CollisionObject3D if node != scene else null


static func _apply(node: Node3D, fit: ConfigFile, scene: Node, history: EditorUndoRedoManager) -> void:
	var frame := node.global_transform.orthonormalized()
	var body := _body_for(node)
	var into_body := body.global_transform.affine_inverse() * frame if body else Transform3D.IDENTITY
	var is_shared := body == node.get_parent()
	if not body:
		body = StaticBody3D.new()
		body.name = "StaticBody3D"
		body.transform = node.global_transform.affine_inverse() * frame
		_add(node, body, scene, history)
	for imported: StaticBody3D in node.find_children("*", "StaticBody3D"):
		var is_replaced := imported != body and imported.owner != scene and Meshes.visible_below(imported).is_empty()
		for shape: CollisionShape3D in imported.find_children("*", "CollisionShape3D") if is_replaced else []:
			_retire(shape, scene, history)
	for child in body.get_children():
		if child is CollisionShape3D and (not is_shared or child.get_meta(FITTED_TO, "") == String(node.name)):
			_retire(child as CollisionShape3D, scene, history)
	for part in Bodies.parts_of(fit):
		var shape := Bodies.shape_node(fit, part, into_body)
		if is_shared:
			shape.set_meta(FITTED_TO, String(node.name))
		_add(body, shape, scene, history)


static func _add(parent: Node, node: Node, scene: Node, history: EditorUndoRedoManager) -> void:
	history.add_do_method(parent, "add_child", node, true)
	history.add_do_property(node, "owner", scene)
	history.add_do_reference(node)
	history.add_undo_method(parent, "remove_child", node)


## A shape is only disabled if it belongs to another scene, or has children or a script.
static func _retire(shape: CollisionShape3D, scene: Node, history: EditorUndoRedoManager) -> void:
	var body := shape.get_parent()
	if shape.owner == scene and shape.get_child_count() == 0 and not shape.get_script():
		history.add_do_method(body, "remove_child", shape)
		history.add_undo_method(body, "add_child", shape)
		history.add_undo_method(body, "move_child", shape, shape.get_index())
		history.add_undo_property(shape, "owner", scene)
		history.add_undo_reference(shape)
		return
	history.add_do_property(shape, "disabled", true)
	history.add_undo_property(shape, "disabled", shape.disabled)
	# Godot saves a change inside an instance only while that has editable children.
	var instance := shape.owner
	while instance and instance != scene:
		history.add_do_method(scene, "set_editable_instance", instance, true)
		history.add_undo_method(scene, "set_editable_instance", instance, scene.is_editable_instance(instance))
		instance = instance.owner
