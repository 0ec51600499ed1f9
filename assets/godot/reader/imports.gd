## Finds what Godot has imported from a model.
##
## The project's own cache is used if it is current, since that also has the work of its import scripts and plug-ins.
## Otherwise the model is copied into a second project of hitlab's, which hitlab then has Godot import.
extends RefCounted

const Mirror := preload("mirror.gd")

## The models that were copied, and are yet to be imported.
var pending: PackedStringArray = []
var warnings: PackedStringArray = []

var _mirror: Mirror
var _folder: String
var _settings: ConfigFile
var _has_imported: bool
var _editor_cache: String = ""


## `folder` is the second project. `has_imported` says that Godot has just imported it.
func _init(mirror: Mirror, settings: ConfigFile, folder: String, has_imported: bool) -> void:
	_mirror = mirror
	_settings = settings
	_folder = folder
	_has_imported = has_imported
	var editor := _mirror.project.path_join(_cache_name()).path_join("editor")
	for file in DirAccess.get_files_at(editor) if DirAccess.dir_exists_absolute(editor) else PackedStringArray():
		if file.begins_with("filesystem_cache"):
			_editor_cache += FileAccess.get_file_as_string(editor.path_join(file))


## See find_imported in mirror.gd.
func find(path: String) -> String:
	var options := options_of(path)
	var cached := _in_cache(path, options)
	if cached:
		return cached
	if path.get_extension().to_lower() not in Mirror.MODEL_EXTENSIONS:
		return "!is imported by another program or by a plug-in, and has changed since. Open the project in Godot once"
	if options.get_value("params", "import_script/path", "") or options.get_value("params", "nodes/root_script", false):
		warnings.append("%s was imported without its scripts. Open the project in Godot once, and their work is used" % path)
	var wants_fit: bool = options.get_value("params", "hitlab/collider", "none") != "none"
	if wants_fit and not FileAccess.file_exists(_mirror.original(path + ".hitlab")):
		warnings.append("%s has no stored collider yet. Open the project in Godot once" % path)
	return _imported_here(path, options)


## Returns a model's .import file, or else the project's defaults.
func options_of(path: String) -> ConfigFile:
	var options := ConfigFile.new()
	var file := _mirror.original(path + ".import")
	if FileAccess.file_exists(file):
		# Meshes and clips that were saved to files are in the project already.
		options.parse(_mirror.harmless_text(file).replace('"save_to_file/enabled": true', '"save_to_file/enabled": false'))
		return options
	var importer := "wavefront_obj" if path.get_extension().to_lower() == "obj" else "scene"
	var defaults: Dictionary = _settings.get_value("importer_defaults", importer, {})
	options.set_value("remap", "importer", importer)
	for key: String in defaults:
		options.set_value("params", key, defaults[key])
	return options


func _cache_name() -> String:
	return ".godot" if _settings.get_value("application", "config/use_hidden_project_data_directory", true) else "godot"


func _in_cache(path: String, options: ConfigFile) -> String:
	var result: String = options.get_value("remap", "path", "")
	var record := _mirror.original("%s/imported/%s-%s.md5" % [_cache_name(), path.get_file(), path.md5_text()])
	var is_current := (
		result.begins_with("res://")
		and FileAccess.file_exists(_mirror.original(result))
		and FileAccess.file_exists(record)
		and FileAccess.get_md5(_mirror.original(path)) in FileAccess.get_file_as_string(record)
		and FileAccess.get_md5(_mirror.original(path + ".import")) in _editor_cache
	)
	return _mirror.original(result) if is_current else ""


func _imported_here(path: String, options: ConfigFile) -> String:
	var copy := _folder.path_join(path.trim_prefix("res://"))
	var inputs := _side_files(path, ["bin", "mtl"]) + PackedStringArray([path, path + ".hitlab"])
	var images := _images_of(path)
	var stamp := (options.encode_to_text() + "".join(images)).md5_text()
	for input in inputs:
		stamp += FileAccess.get_md5(_mirror.original(input))
	var result := _result_of(copy)
	if FileAccess.file_exists(copy + ".stamp") and FileAccess.get_file_as_string(copy + ".stamp") == stamp and result:
		return result
	if _has_imported:
		return "!cannot be imported by Godot"
	if result:
		DirAccess.remove_absolute(result)
	for input in inputs:
		var to := _folder.path_join(input.trim_prefix("res://"))
		DirAccess.remove_absolute(to)
		if FileAccess.file_exists(_mirror.original(input)):
			Mirror.write_file(to, _bytes_of(input))
	_write_blank_images(images)
	_without_side_effects(options).save(copy + ".import")
	Mirror.write_file(copy + ".stamp", stamp.to_ascii_buffer())
	pending.append(path)
	return "!is not imported yet"


## Returns the images beside a glTF that it uses. One that is gone must not live on as its blank.
func _images_of(path: String) -> PackedStringArray:
	var found: PackedStringArray = []
	for image in _side_files(path, ["png", "jpg", "jpeg", "webp"]):
		if FileAccess.file_exists(_mirror.original(image)):
			found.append(image)
		else:
			warnings.append("%s is missing" % image)
			DirAccess.remove_absolute(_folder.path_join(image.trim_prefix("res://")))
	return found


## Godot drops a glTF's texture unless there is an image at its path. hitlab draws the project's own.
func _write_blank_images(paths: PackedStringArray) -> void:
	var blank := Image.create_empty(4, 4, false, Image.FORMAT_RGB8)
	var encoders: Dictionary[String, Callable] = {"png": blank.save_png_to_buffer, "webp": blank.save_webp_to_buffer}
	for path in paths:
		var encode: Callable = encoders.get(path.get_extension().to_lower(), blank.save_jpg_to_buffer)
		var bytes: PackedByteArray = encode.call()
		Mirror.write_file(_folder.path_join(path.trim_prefix("res://")), bytes)


func _bytes_of(path: String) -> PackedByteArray:
	var file := _mirror.original(path)
	return _mirror.harmless_text(file).to_utf8_buffer() if path.ends_with(".hitlab") else FileAccess.get_file_as_bytes(file)


func _result_of(copy: String) -> String:
	var text := FileAccess.get_file_as_string(copy + ".import") if FileAccess.file_exists(copy + ".import") else ""
	var found := RegEx.create_from_string(r'\npath="res://(.+)"').search(text)
	var result := _folder.path_join(found.get_string(1)) if found else ""
	return result if found and FileAccess.file_exists(result) else ""


## Also leaves out what takes time and changes no shape.
static func _without_side_effects(options: ConfigFile) -> ConfigFile:
	var changes: Dictionary[String, Variant] = {"import_script/path": "", "nodes/root_script": null, "materials/extract": 0,
			"meshes/generate_lods": false, "meshes/create_shadow_meshes": false, "meshes/light_baking": 0}
	for key in changes:
		options.set_value("params", key, changes[key])
	options.set_value("remap", "valid", null)
	if options.has_section("deps"):
		options.erase_section("deps")
	return options


## Returns the files with these extensions that a glTF or an OBJ refers to.
func _side_files(path: String, extensions: PackedStringArray) -> PackedStringArray:
	var is_obj := path.get_extension().to_lower() == "obj"
	var pattern := RegEx.create_from_string(r"(?m)^mtllib\s+(.*\S)" if is_obj else r'"uri"\s*:\s*"(?!data:)([^"]+)"')
	var found: PackedStringArray = []
	for each in pattern.search_all(_text_of(_mirror.original(path))):
		var name := each.get_string(1) if is_obj else each.get_string(1).c_unescape().replace("\\/", "/")
		var file := path.get_base_dir().path_join(name.uri_decode().replace("\\", "/")).simplify_path()
		if file.get_extension().to_lower() in extensions and ".." not in file.split("/"):
			found.append(file)
	return found


## Returns the text of an OBJ or a glTF, or the JSON chunk of a GLB.
static func _text_of(file: String) -> String:
	var glb := FileAccess.open(file, FileAccess.READ) if file.get_extension().to_lower() == "glb" else null
	if not glb:
		return FileAccess.get_file_as_string(file) if file.get_extension().to_lower() in ["gltf", "obj"] else ""
	glb.seek(12)
	var length := mini(glb.get_32(), glb.get_length())
	glb.seek(20)
	return glb.get_buffer(length).get_string_from_utf8()
