## Loads a scene of a user's project through mirror.gd, and writes what it has into scene.json and scene.bin.
##
## request.json names the project, the scene, and the project for imports. core/io/models/godot reads the answer.
extends SceneTree

const Mirror := preload("mirror.gd")
const Imports := preload("imports.gd")
const Description := preload("description.gd")

var _request: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://request.json"))
var _mirror := Mirror.new()
var _settings := ConfigFile.new()
var _imports: Imports
var _scene: Node
var _has_settled := false


func _initialize() -> void:
	if OS.has_feature("double"):
		_answer({"error": "this Godot is built with double precision, which hitlab does not read"})
		return
	_mirror.project = _request["project"]
	_mirror.find_imported = func(_path: String) -> String: return "!is not needed"
	ResourceLoader.add_resource_format_loader(_mirror, true)
	_settings.parse(_mirror.harmless_text(_mirror.original("project.godot")))
	_imports = Imports.new(_mirror, _settings, _request["imports"] as String, _request["has_imported"] as bool)
	_mirror.find_imported = _imports.find
	var packed := _load_scene()
	if not _imports.pending.is_empty():
		_answer({"pending": _imports.pending})
	elif not packed or Mirror.problem_of(packed) or not packed.can_instantiate():
		_answer({"error": Mirror.problem_of(packed)})
	else:
		_enter(packed.instantiate())


## CSG and bones take their places one frame after they have entered the tree.
func _process(_delta: float) -> bool:
	if not _scene or not _has_settled:
		_has_settled = true
		return not _scene
	var description := Description.new(_mirror, _request["imports"] as String)
	var answer := description.of(_scene)
	answer["warnings"] += Array(_imports.warnings) + _mirror.problems.values()
	for type in _mirror.foreign_classes:
		answer["warnings"] += ["the class %s comes from an extension, which is not run, so its nodes have no shape" % type]
	answer.merge(_project_settings())
	answer["bone_names"] = _mapped_bones()
	Mirror.write_file("res://scene.bin", description.bytes)
	_answer(answer)
	return true


func _finalize() -> void:
	ResourceLoader.remove_resource_format_loader(_mirror)


func _answer(answer: Dictionary) -> void:
	answer["files"] = _mirror.files.keys()
	# hitlab stops Godot as soon as the answer has its name.
	Mirror.write_file("res://scene.tmp", JSON.stringify(answer, "", false, true).to_utf8_buffer())
	DirAccess.rename_absolute("res://scene.tmp", "res://scene.json")


## A file that was moved outside the editor is found by its UID, which takes a search of the whole project.
func _load_scene() -> PackedScene:
	var path: String = _request["scene"]
	var packed := ResourceLoader.load(path, "PackedScene") as PackedScene
	if packed and not _mirror.problems.values().any(func(problem: String) -> bool: return problem.ends_with(" is missing")):
		return packed
	packed = null
	_mirror.problems.clear()
	_register_uids("res://", RegEx.create_from_string(r'^[^\n]*uid="(uid://\w+)"|\nuid="(uid://\w+)"'))
	return ResourceLoader.load(path, "PackedScene", ResourceLoader.CACHE_MODE_IGNORE_DEEP) as PackedScene


func _register_uids(folder: String, pattern: RegEx) -> void:
	var real := _mirror.project.path_join(folder.trim_prefix("res://"))
	if FileAccess.file_exists(real.path_join(".gdignore")):
		return
	for file in DirAccess.get_files_at(real):
		var opened := FileAccess.open(real.path_join(file), FileAccess.READ) if file.get_extension() in ["tscn", "tres", "import"] else null
		var found := pattern.search(opened.get_buffer(512).get_string_from_ascii()) if opened else null
		var id := ResourceUID.text_to_id(found.get_string(1) + found.get_string(2)) if found else ResourceUID.INVALID_ID
		if id != ResourceUID.INVALID_ID and not ResourceUID.has_id(id):
			ResourceUID.add_id(id, folder.path_join(file.trim_suffix(".import")))
	for below in DirAccess.get_directories_at(real):
		if not below.begins_with(".") and not DirAccess.open(real).is_link(below):
			_register_uids(folder.path_join(below), pattern)


## Nothing may play, and no signal that the scene has connected may call anything.
func _enter(scene: Node) -> void:
	if not scene:
		_answer({"error": ""})
		return
	for node: Node in scene.find_children("*", "", true, false) + [scene]:
		if node is AnimationMixer:
			(node as AnimationMixer).active = false
		for connection in node.get_incoming_connections():
			if connection["flags"] & CONNECT_PERSIST:
				(connection["signal"] as Signal).disconnect(connection["callable"] as Callable)
	_scene = scene
	root.add_child(scene)


func _project_settings() -> Dictionary:
	var names: PackedStringArray = []
	for layer in range(1, 33):
		names.append(_settings.get_value("layer_names", "3d_physics/layer_%d" % layer, "") as String)
	var down: Vector3 = _settings.get_value("physics", "3d/default_gravity_vector", Vector3.DOWN)
	var strength: float = _settings.get_value("physics", "3d/default_gravity", 9.8)
	return {
		"gravity": [down.x * strength, down.y * strength, down.z * strength],
		"ticks": _settings.get_value("physics", "common/physics_ticks_per_second", 60),
		"linear_damp": _settings.get_value("physics", "3d/default_linear_damp", 0.1),
		"angular_damp": _settings.get_value("physics", "3d/default_angular_damp", 0.1),
		"layer_names": names,
		"minor_version": Engine.get_version_info()["minor"],
		"has_jolt": "Jolt" in _settings.get_value("physics", "3d/physics_engine", ""),
		"boundary_size": _settings.get_value("physics", "jolt_physics_3d/limits/world_boundary_shape_size", 2000.0),
	}


## For a model that is retargeted, returns each bone's name in its file, with its name in the profile.
func _mapped_bones() -> Array[PackedStringArray]:
	var pairs: Array[PackedStringArray] = []
	var path: String = _request["scene"]
	if path.get_extension().to_lower() not in Mirror.MODEL_EXTENSIONS:
		return pairs
	var subresources: Dictionary = _imports.options_of(path).get_value("params", "_subresources", {})
	var nodes: Dictionary = subresources.get("nodes", {})
	for options: Dictionary in nodes.values():
		var map := options.get("retarget/bone_map") as BoneMap
		for bone in map.profile.bone_size if map and map.profile else 0:
			var name := map.profile.get_bone_name(bone)
			pairs.append(PackedStringArray([map.get_skeleton_bone_name(name), name]))
	return pairs
