@tool
## Serves a user's project to a Godot that runs in an empty project of hitlab's.
##
## Godot asks this loader first about every file. Scenes, meshes and shapes are copied in without their scripts, and then
## left to Godot's own loaders. All else gets an empty stand-in. So no code of the project runs, and nothing is written there.
extends ResourceFormatLoader

## A stand-in for a file that could not be had carries the cause in this metadata.
const PROBLEM: StringName = &"hitlab_problem"
const MODEL_EXTENSIONS: PackedStringArray = ["glb", "gltf", "fbx", "dae", "obj"]
const IMAGE_EXTENSIONS: PackedStringArray = ["png", "jpg", "jpeg", "webp", "tga", "bmp", "svg", "exr", "hdr", "dds", "ktx"]
const TEXT_EXTENSIONS: PackedStringArray = ["tscn", "tres", "gdshader", "gdshaderinc"]
## The classes that can decide a level's shape or colour.
const WANTED: PackedStringArray = ["PackedScene", "Mesh", "MultiMesh", "MeshLibrary", "Shape3D", "PhysicsMaterial", "Skin",
		"Curve3D", "Material", "Shader", "ShaderInclude", "BoneMap", "SkeletonProfile", "ImageTexture",
		"PortableCompressedTexture2D"]
const STAND_INS: Dictionary[String, String] = {"Shape3D": "BoxShape3D", "Mesh": "ArrayMesh", "Script": "GDScript",
		"Material": "StandardMaterial3D", "Texture2D": "PlaceholderTexture2D", "MeshLibrary": "MeshLibrary", "Shader": "Shader",
		"AnimationLibrary": "AnimationLibrary"}
## This script of the add-on decides which body has a shape, so hitlab's own copy of it runs.
const OWN_SCRIPT: String = "res://addons/hitlab/lend_shapes.gd"

## The full path of the user's project.
var project: String
## Returns the file that holds an imported model, or an Error as text after "!". While it is not set, models are left to Godot.
var find_imported: Callable
## The full paths of the files that were read or looked for.
var files: Dictionary[String, bool] = {}
## The causes, by path.
var problems: Dictionary[String, String] = {}
## Classes that an extension defines.
var foreign_classes: Dictionary[String, bool] = {}

var _types: Dictionary[String, String] = {}
var _copies: Dictionary[String, bool] = {}
var _script_class := RegEx.create_from_string(r'(?<![\w/])(?<!name=")(?<!parent=")' + _in_any_spelling("GDScript") + r"(?![\w/])")
var _shaping_script := RegEx.create_from_string(r"(?s)@tool\b.*?\bextends\s+(CSG\w+|CollisionShape3D|StaticBody3D)\b")
var _class := RegEx.create_from_string(r'\n\[(sub_resource|node name="[^"]*") type="(\w+)"')


## Returns the place in the user's project of a path such as res://level.tscn, and notes that the result depends on it.
func original(path: String) -> String:
	var file := project.path_join(path.trim_prefix("res://"))
	files[file] = true
	return file


## Returns a text file in which no value is a script. Godot would run a script's static code as soon as it parsed it.
func harmless_text(file: String) -> String:
	return _script_class.sub(FileAccess.get_file_as_string(file), "Resource", true)


static func write_file(file: String, bytes: PackedByteArray) -> void:
	DirAccess.make_dir_recursive_absolute(file.get_base_dir())
	FileAccess.open(file, FileAccess.WRITE).store_buffer(bytes)


## Returns what a resource or a node stands in for, or an empty string.
static func problem_of(object: Object) -> String:
	return object.get_meta(PROBLEM, "") if object else ""


func _recognize_path(path: String, type: StringName) -> bool:
	var extension := path.get_extension().to_lower()
	if path == OWN_SCRIPT or _copies.has(path):
		return false
	if not find_imported.is_valid() and (path.begins_with("res://.godot/") or extension in MODEL_EXTENSIONS
			or path.begins_with("res://addons/hitlab/") and FileAccess.file_exists(path)):
		return false
	_types[path] = "Texture2D" if extension in IMAGE_EXTENSIONS else String(type)
	if not _is_wanted(path) or _is_imported(path) or not FileAccess.file_exists(original(path)):
		return true
	return not _copy(original(path), path)


func _exists(path: String) -> bool:
	return FileAccess.file_exists(original(path)) or FileAccess.file_exists(path)


func _load(path: String, _original_path: String, _use_sub_threads: bool, _cache_mode: int) -> Variant:
	if not FileAccess.file_exists(project.path_join(path.trim_prefix("res://"))):
		# Importing a model extracts its textures, which the project may not have yet.
		var is_texture := _types[path] == "Texture2D"
		return _stand_in(path, "" if is_texture else "%s is missing" % path)
	if not _is_wanted(path):
		return _stand_in(path, "")
	var found: String = find_imported.call(path) if _is_imported(path) and find_imported.is_valid() else "!is not a resource"
	var copy := "res://imported/" + found.get_file()
	if found.begins_with("!") or not _copy(found, copy):
		return _stand_in(path, "%s %s" % [path, found.substr(1) if found.begins_with("!") else "is not a resource"])
	var resource := ResourceLoader.load(copy, "", ResourceLoader.CACHE_MODE_IGNORE)
	return resource if resource else _stand_in(path, "%s was imported, but Godot cannot load the result" % path)


func _is_wanted(path: String) -> bool:
	var type := _types[path]
	if not path.begins_with("res://") or ".." in path.split("/") or path.get_extension() in ["gd", "cs"]:
		return false
	if type == "Texture2D":
		return path.get_extension() == "res"
	return type.is_empty() or _nearest_of(type, WANTED) != ""


func _is_imported(path: String) -> bool:
	return path.get_extension().to_lower() in MODEL_EXTENSIONS + PackedStringArray(["blend"]) \
			or FileAccess.file_exists(project.path_join(path.trim_prefix("res://")) + ".import")


func _stand_in(path: String, problem: String) -> Resource:
	var base := "Script" if path.get_extension() in ["gd", "cs"] else _nearest_of(_types[path], STAND_INS.keys())
	var resource: Resource = ClassDB.instantiate(STAND_INS.get(base, "Resource") as String)
	if base == "Script" and not problem:
		_look_for_tool_script(path, FileAccess.get_file_as_string(original(path)))
	if _types[path] == "PackedScene":
		var node := Node3D.new()
		node.name = "missing"
		node.set_meta(PROBLEM, problem)
		var scene := PackedScene.new()
		scene.pack(node)
		node.free()
		resource = scene
	if problem:
		problems[path] = problem
		resource.set_meta(PROBLEM, problem)
	return resource


static func _nearest_of(type: String, classes: PackedStringArray) -> String:
	while ClassDB.class_exists(type) and type not in classes:
		type = ClassDB.get_parent_class(type)
	return type if type in classes else ""


## Returns false if the file is none of Godot's resources.
func _copy(file: String, copy: String) -> bool:
	# hitlab takes a long silence for a hang.
	print("Reading ", file)
	if copy.get_extension().to_lower() in TEXT_EXTENSIONS:
		var text := harmless_text(file)
		_look_for_tool_script(copy, text)
		write_file(copy, _with_known_classes(text).to_utf8_buffer())
	elif not _copy_binary(file, copy):
		return false
	_copies[copy] = true
	return true


func _look_for_tool_script(path: String, text: String) -> void:
	if "@tool" in text and _shaping_script.search(text):
		problems[path] = "%s has a tool script, which is not run, so the shapes of its nodes may differ in the game" % path


## Godot refuses a whole file for one resource whose extension is not loaded.
func _with_known_classes(text: String) -> String:
	for found in _class.search_all(text):
		var type := found.get_string(2)
		if ClassDB.class_exists(type):
			continue
		if found.get_string(1) == "sub_resource":
			text = text.replace(found.get_string(), '\n[sub_resource type="Resource"')
		else:
			foreign_classes[type] = true
	return text


func _copy_binary(file: String, copy: String) -> bool:
	var bytes := FileAccess.get_file_as_bytes(file)
	var magic := bytes.slice(0, 4).get_string_from_ascii()
	if magic == "RSRC":
		_replace_script_class(bytes)
	elif magic == "RSCC":
		# A compressed resource differs from what open_compressed() takes only in these four letters.
		write_file(copy, "GCPF".to_ascii_buffer() + bytes.slice(4))
		var packed := FileAccess.open_compressed(copy, FileAccess.READ)
		if not packed:
			return false
		var plain := packed.get_buffer(packed.get_length())
		packed.close()
		if _replace_script_class(plain):
			packed = FileAccess.open_compressed(copy, FileAccess.WRITE, FileAccess.COMPRESSION_ZSTD)
			packed.store_buffer(plain)
			packed.close()
			bytes = magic.to_ascii_buffer() + FileAccess.get_file_as_bytes(copy).slice(4)
	else:
		return false
	write_file(copy, bytes)
	return true


## Renames the class in place, as both names have eight letters. Returns whether it occurred.
static func _replace_script_class(bytes: PackedByteArray) -> bool:
	var script := "GDScript".to_ascii_buffer().decode_s64(0)
	var has_found := false
	var at := bytes.find(script & 0xff, 1)
	while at >= 0 and at + 8 <= bytes.size():
		# A class's name follows its length, and a part of a path follows a letter or a slash.
		if bytes.decode_s64(at) == script and (bytes[at - 1] < 32 or bytes[at - 1] > 126):
			bytes.encode_s64(at, "Resource".to_ascii_buffer().decode_s64(0))
			has_found = true
		at = bytes.find(script & 0xff, at + 1)
	return has_found


## Returns a pattern for a word in which any letter may be an escape.
static func _in_any_spelling(word: String) -> String:
	var pattern := ""
	for letter in word:
		pattern += r"(?:\\?%s|\\(?i:u0*%x))" % [letter, letter.unicode_at(0)]
	return pattern
