@tool
## Adds hitlab's options to the Import dock, and the collider to each imported model that asks for one.
extends EditorScenePostImportPlugin

const Bodies := preload("bodies.gd")
const Meshes := preload("meshes.gd")
const Program := preload("program.gd")
const Store := preload("store.gd")

## If false, only stored fits are used.
var may_fit: bool = true

## Godot does not say which file it has imported, but it asks for that file's options just before.
var _model: String = ""


func _get_import_options(path: String) -> void:
	const REDRAWS: int = PROPERTY_USAGE_DEFAULT | PROPERTY_USAGE_UPDATE_ALL_IF_MODIFIED
	_model = path if path else _model
	add_import_option_advanced(TYPE_STRING, "hitlab/collider", "none", PROPERTY_HINT_ENUM, "none,contact,shots,hitboxes", REDRAWS)
	add_import_option_advanced(TYPE_STRING, "hitlab/body", "static", PROPERTY_HINT_ENUM, "static,moving,trigger,shapes,mesh_library", REDRAWS)
	add_import_option("hitlab/solid", false)
	add_import_option_advanced(TYPE_FLOAT, "hitlab/max_gap", 0.0, PROPERTY_HINT_RANGE, "0,1,0.001,or_greater,suffix:m")
	add_import_option_advanced(TYPE_INT, "hitlab/parts", 16, PROPERTY_HINT_RANGE, "1,64,1,or_greater")
	add_import_option_advanced(TYPE_FLOAT, "hitlab/mass", 0.0, PROPERTY_HINT_RANGE, "0,1000,0.01,or_greater,suffix:kg")
	add_import_option_advanced(TYPE_INT, "hitlab/layers", 1, PROPERTY_HINT_LAYERS_3D_PHYSICS)


func _get_option_visibility(_path: String, for_animation: bool, option: String) -> Variant:
	if not option.begins_with("hitlab/"):
		return null
	var collider: String = get_option_value("hitlab/collider")
	var is_prop := collider == "contact" or collider == "shots"
	var shown: Dictionary[String, bool] = {"collider": true, "body": is_prop, "solid": collider == "hitboxes",
			"max_gap": collider == "contact", "mass": is_prop and get_option_value("hitlab/body") == "moving"}
	return not for_animation and shown.get(option.trim_prefix("hitlab/"), collider != "none")


func _post_process(scene: Node) -> void:
	var options := {}
	for key: String in ["collider", "body", "solid", "max_gap", "parts", "mass", "layers"]:
		options[key] = get_option_value("hitlab/" + key)
	if options["collider"] == "none":
		Store.forget_import(_model)
		return
	var start := Time.get_ticks_usec()
	var root_scale: float = get_option_value("nodes/root_scale")
	var fit := _fit_for(scene, options, root_scale)
	if not fit:
		return
	# This differs from 1 only where the scale was changed without hitlab.
	var scale := root_scale / (fit.get_value("hitlab", "root_scale", root_scale) as float)
	if fit.get_value("hitlab", "collider") == "hitboxes":
		Bodies.add_hitboxes(scene, fit, options, scale)
	else:
		_remove_earlier_colliders(scene)
		if fit.get_value("0", "node", ""):
			Bodies.add_to_items(scene, fit, options["layers"] as int, scale)
		else:
			Bodies.add_to_model(scene, fit, options, scale)
	print_verbose("hitlab: %s took %.1f ms" % [_model, (Time.get_ticks_usec() - start) / 1000.0])


## Returns the stored fit if it is current, or else a new one, or else the stored one anyway. It is null if there is none.
func _fit_for(scene: Node, options: Dictionary, root_scale: float) -> ConfigFile:
	var pieces := _pieces_of(scene, options)
	var stays: bool = options["body"] in ["static", "mesh_library"] and (scene is StaticBody3D or scene is not CollisionObject3D)
	var made_from: Dictionary[String, Variant] = {"collider": options["collider"], "parts": options["parts"],
			"max_gap": String.num(options["max_gap"] as float, 6), "is_static": stays, "geometry": _hash_of(scene, pieces, options)}
	var stored := Store.read(_model)
	if stored and stored.get_value("hitlab", "version") > Store.VERSION:
		push_error("hitlab: %s is from a newer add-on. Renew this one with: hitlab addon PROJECT" % Store.path_for(_model))
		return null
	# A choice stays in force on a machine that does not have the review's files.
	var review := Store.review_of(_model)
	var is_same := func(key: String) -> bool: return stored.get_value("hitlab", key, "") == made_from[key]
	var is_current: bool = stored and made_from.keys().all(is_same) and review in ["", stored.get_value("hitlab", "review", "")]
	var program := Program.find() if may_fit and not is_current else ""
	var answer := {"error": Program.MISSING}
	if program:
		answer = Program.fit(program, made_from.merged({"max_gap": options["max_gap"],
				"source": ProjectSettings.globalize_path(_model)}, true), _inputs_of(scene, pieces, options))
	if answer.has("text"):
		made_from.merge({"review": review, "root_scale": root_scale})
		stored = Store.write(_model, made_from, answer["text"] as String)
		print("hitlab: %s: %s" % [_model, stored.get_value("end", "summary")])
	elif not is_current and stored:
		push_warning("hitlab: %s has changed, but keeps its stored collider: %s" % [_model, answer["error"]])
	elif not is_current:
		var damage := " Its .hitlab file is damaged." if FileAccess.file_exists(Store.path_for(_model)) else ""
		push_error("hitlab: %s gets no collider: %s.%s" % [_model, answer["error"], damage])
	Store.note_import(_model, is_current or program != "")
	return stored


## Returns the surfaces to fit, by the path of the node that gets their collider. It is empty for the whole model.
static func _pieces_of(scene: Node, options: Dictionary) -> Dictionary[String, Array]:
	var meshes := Meshes.visible_below(scene)
	if options["body"] != "mesh_library" or options["collider"] == "hitboxes":
		var frame := (scene as Node3D).transform if scene is Node3D else Transform3D.IDENTITY
		return {"": Meshes.surfaces_of(scene, meshes, frame)}
	var pieces: Dictionary[String, Array] = {}
	for mesh in meshes:
		var frame := Transform3D.IDENTITY.scaled(Bodies.scale_of(scene, mesh))
		pieces[String(scene.get_path_to(mesh))] = Meshes.surfaces_of(mesh, [mesh], frame)
	return pieces


## For hitboxes it also covers the bones, and the names and lengths of the clips.
static func _hash_of(scene: Node, pieces: Dictionary[String, Array], options: Dictionary) -> String:
	var context := HashingContext.new()
	context.start(HashingContext.HASH_MD5)
	context.update(var_to_bytes(pieces))
	if options["collider"] == "hitboxes":
		for skeleton: Skeleton3D in scene.find_children("*", "Skeleton3D"):
			for bone in skeleton.get_bone_count():
				context.update(("%s %s" % [skeleton.get_bone_name(bone), _rounded(skeleton.get_bone_rest(bone))]).to_utf8_buffer())
		for player: AnimationPlayer in scene.find_children("*", "AnimationPlayer"):
			for clip in player.get_animation_list():
				context.update(("%s %.3f" % [clip, player.get_animation(clip).length]).to_utf8_buffer())
	return context.finish().hex_encode()


## Other machines round the last digits differently.
static func _rounded(place: Transform3D) -> Array[Vector3i]:
	return [Vector3i((place.basis.x * 1e3).round()), Vector3i((place.basis.y * 1e3).round()), Vector3i((place.origin * 1e3).round())]


static func _inputs_of(scene: Node, pieces: Dictionary[String, Array], options: Dictionary) -> Array[Dictionary]:
	var inputs: Array[Dictionary] = []
	if options["collider"] != "hitboxes":
		for node in pieces:
			var surfaces: Array[Dictionary] = pieces[node]
			inputs.append({"bytes": Meshes.as_ply(surfaces), "extension": "ply", "node": node})
		return inputs
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.image_format = "None"
	document.append_from_scene(scene, state)
	# A glTF's names are unique, so a bone may be renamed in it.
	var bones: Array[PackedStringArray] = []
	for node in state.get_nodes():
		bones.append(PackedStringArray([node.resource_name, node.original_name]))
	return [{"bytes": document.generate_buffer(state), "extension": "glb", "bones": bones}]


## The fit replaces the static bodies that Godot made of suffixes such as -col, and collision meshes are not drawn.
static func _remove_earlier_colliders(scene: Node) -> void:
	for child in scene.get_children():
		var is_bare_body := child is StaticBody3D and child.find_children("*", "MeshInstance3D").is_empty()
		if is_bare_body or Meshes.is_helper(child) and child.get_child_count() == 0:
			scene.remove_child(child)
			child.free()
		elif child is not CollisionObject3D:
			_remove_earlier_colliders(child)
