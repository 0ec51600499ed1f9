@tool
## Adds hitlab's options to the Import dock, and the collider to each imported model that asks for one.
extends EditorScenePostImportPlugin

const Bodies := preload("bodies.gd")
const Meshes := preload("meshes.gd")
const Program := preload("program.gd")
const Store := preload("store.gd")
const ON_BONES: PackedStringArray = ["hitboxes", "ragdoll"]

## If false, only stored fits are used.
var may_fit: bool = true

## Godot does not say which file it has imported, but it asks for that file's options just before.
var _model: String = ""


func _get_import_options(path: String) -> void:
	const REDRAWS: int = PROPERTY_USAGE_DEFAULT | PROPERTY_USAGE_UPDATE_ALL_IF_MODIFIED
	_model = path if path else _model
	add_import_option_advanced(TYPE_STRING, "hitlab/collider", "none", PROPERTY_HINT_ENUM, "none,contact,shots,hitboxes,ragdoll", REDRAWS)
	add_import_option_advanced(TYPE_STRING, "hitlab/body", "static", PROPERTY_HINT_ENUM, "static,moving,trigger,shapes,mesh_library", REDRAWS)
	add_import_option("hitlab/solid", false)
	add_import_option("hitlab/attachments", false)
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
			"attachments": collider in ON_BONES, "max_gap": collider == "contact",
			"mass": collider == "ragdoll" or is_prop and get_option_value("hitlab/body") == "moving"}
	return not for_animation and shown.get(option.trim_prefix("hitlab/"), collider != "none")


func _post_process(scene: Node) -> void:
	var options := {}
	for key: String in ["collider", "body", "solid", "attachments", "max_gap", "parts", "mass", "layers"]:
		options[key] = get_option_value("hitlab/" + key)
	if options["collider"] == "none":
		Store.forget_import(_model)
		return
	if options["collider"] == "ragdoll" and scene.find_children("*", "Skeleton3D").is_empty():
		push_error("hitlab: %s gets no ragdoll, as it has no skeleton. For an animated figure of rigid nodes, turn on Nodes > Import as Skeleton Bones." % _model)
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
	elif fit.get_value("hitlab", "collider") == "ragdoll":
		Bodies.add_ragdoll(scene, fit, options["layers"] as int, scale)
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
			"max_gap": String.num(options["max_gap"] as float, 6), "is_static": stays, "has_items": not pieces.has(""),
			"attachments": options["attachments"], "rig": _hash_of_rig(scene, options)}
	if options["collider"] == "ragdoll":
		made_from["mass"] = options["mass"]
	var stored := Store.read(_model)
	if stored and stored.get_value("hitlab", "version") > Store.VERSION:
		push_error("hitlab: %s is from a newer add-on. Renew this one with: hitlab addon PROJECT" % Store.path_for(_model))
		return null
	# A choice stays in force on a machine that does not have the review's files.
	var review := Store.review_of(_model)
	var is_same := func(key: String) -> bool: return stored.get_value("hitlab", key, "") == made_from[key]
	var geometry := _md5_of(var_to_bytes(pieces))
	var is_current: bool = (
		stored
		and made_from.keys().all(is_same)
		and (stored.get_value("hitlab", "review", "") == review or Store.review_files(_model).is_empty())
		and (stored.get_value("hitlab", "geometry", "") == geometry or _differs_only_by_rounding(stored, scene))
	)
	var program := Program.find() if may_fit and not is_current else ""
	var answer := {"error": Program.MISSING}
	if program:
		answer = Program.fit(program, made_from.merged({"max_gap": options["max_gap"],
				"source": ProjectSettings.globalize_path(_model)}, true), _inputs_of(scene, pieces, options))
	if answer.has("text"):
		made_from.merge({"geometry": geometry, "file": _hash_of_file(), "outline": _outline_of(scene), "review": review,
				"root_scale": root_scale})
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
	if options["body"] != "mesh_library" or options["collider"] in ON_BONES:
		var frame := (scene as Node3D).transform if scene is Node3D else Transform3D.IDENTITY
		return {"": Meshes.surfaces_of(scene, meshes, frame)}
	var pieces: Dictionary[String, Array] = {}
	for mesh in meshes:
		var frame := Transform3D.IDENTITY.scaled(Bodies.scale_of(scene, mesh))
		pieces[String(scene.get_path_to(mesh))] = Meshes.surfaces_of(mesh, [mesh], frame)
	return pieces


## Another processor, or another version of Godot, imports the same file with other last digits or in another order.
func _differs_only_by_rounding(stored: ConfigFile, scene: Node) -> bool:
	var before: PackedFloat32Array = stored.get_value("hitlab", "outline", PackedFloat32Array())
	var now := _outline_of(scene)
	var is_near := func(at: int) -> bool: return absf(before[at] - now[at]) <= 1e-4 * now[-1]
	return before.size() == now.size() and range(now.size()).all(is_near) and stored.get_value("hitlab", "file", "") == _hash_of_file()


func _hash_of_file() -> String:
	return (FileAccess.get_md5(_model) + FileAccess.get_md5(_model.get_basename() + ".bin")).md5_text()


## Returns the number of meshes, the corners of their bounds, and the length of its diagonal.
static func _outline_of(scene: Node) -> PackedFloat32Array:
	var boxes := Meshes.visible_below(scene).map(func(mesh: MeshInstance3D) -> AABB: return Meshes.transform_below(null, mesh) * mesh.get_aabb())
	var box: AABB = boxes.reduce(func(a: AABB, b: AABB) -> AABB: return a.merge(b)) if boxes else AABB()
	return [boxes.size(), box.position.x, box.position.y, box.position.z, box.end.x, box.end.y, box.end.z, box.size.length()]


## It covers the bones, and the names and lengths of the clips. It is empty unless hitboxes are asked for.
static func _hash_of_rig(scene: Node, options: Dictionary) -> String:
	if options["collider"] not in ON_BONES:
		return ""
	var text := ""
	for skeleton: Skeleton3D in scene.find_children("*", "Skeleton3D"):
		for bone in skeleton.get_bone_count():
			text += "%s %s" % [skeleton.get_bone_name(bone), _rounded(skeleton.get_bone_rest(bone))]
	for player: AnimationPlayer in scene.find_children("*", "AnimationPlayer"):
		for clip in player.get_animation_list():
			text += "%s %.3f" % [clip, player.get_animation(clip).length]
	return text.md5_text()


static func _md5_of(bytes: PackedByteArray) -> String:
	var context := HashingContext.new()
	context.start(HashingContext.HASH_MD5)
	context.update(bytes)
	return context.finish().hex_encode()


## Other machines round the last digits differently.
static func _rounded(place: Transform3D) -> Array[Vector3i]:
	return [Vector3i((place.basis.x * 1e3).round()), Vector3i((place.basis.y * 1e3).round()), Vector3i((place.origin * 1e3).round())]


static func _inputs_of(scene: Node, pieces: Dictionary[String, Array], options: Dictionary) -> Array[Dictionary]:
	var inputs: Array[Dictionary] = []
	if options["collider"] not in ON_BONES:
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
