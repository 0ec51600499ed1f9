@tool
## Keeps each model's fit in MODEL.hitlab, so that Godot imports the same shapes where hitlab is not installed.
##
## The section [hitlab] says what the fit was made from. hitlab writes the others: see core/io/engines/godot/stored_fit.cpp.
extends RefCounted

const Program := preload("program.gd")
## The newest that it reads. Only a ragdoll needs version 2.
const VERSION: int = 2
const HEADER: String = "; The collider that hitlab has fitted to the model beside this file. Commit it with the model.\n\n"


static func path_for(model: String) -> String:
	return model + ".hitlab"


## Returns null if there is none, or if it cannot be read.
static func read(model: String) -> ConfigFile:
	var fit := ConfigFile.new()
	var text := FileAccess.get_file_as_string(path_for(model)) if FileAccess.file_exists(path_for(model)) else ""
	var is_whole := text and "\n<<<<<<<" not in "\n" + text and fit.parse(text.trim_prefix("\ufeff")) == OK
	return fit if is_whole and fit.has_section_key("hitlab", "version") and fit.has_section("end") else null


## A file that cannot be read is kept as .bak. Returns the new fit.
static func write(model: String, made_from: Dictionary[String, Variant], text: String) -> ConfigFile:
	var path := path_for(model)
	if FileAccess.file_exists(path) and not read(model):
		DirAccess.copy_absolute(path, path + ".bak")
	var head := ConfigFile.new()
	head.set_value("hitlab", "version", 2 if made_from["collider"] == "ragdoll" else 1)
	for key in made_from:
		head.set_value("hitlab", key, made_from[key])
	var whole := HEADER + head.encode_to_text() + text
	var file := FileAccess.open(path + ".tmp", FileAccess.WRITE)
	var is_written := file and file.store_string(whole)
	file = null
	if not is_written or DirAccess.rename_absolute(path + ".tmp", path) != OK:
		push_error("hitlab: %s cannot be written, so the collider is not stored" % path)
	head.parse(whole)
	return head


## Returns the files in which hitlab's reviews keep a model's fit or its folder's options, in that folder and in those above.
static func review_files(model: String) -> PackedStringArray:
	var files: PackedStringArray = []
	var folder := model
	while folder != "res://":
		folder = folder.get_base_dir()
		var below := model.trim_prefix(folder).trim_prefix("/")
		for file: String in [folder.path_join(".hitlab/fits/%s.json" % below), folder.path_join(".hitlab/settings.json")]:
			if FileAccess.file_exists(file):
				files.append(file)
	return files


## Returns a hash of the options and choices among those files. A fit that nobody has touched is no choice.
static func review_of(model: String) -> String:
	var text := ""
	var counts := RegEx.create_from_string(r'"(accepted|own_settings|by_hand)"\s*:\s*true|"hitlab-fit-settings"')
	for file in review_files(model):
		var content := FileAccess.get_file_as_string(file).replace("\r", "")
		text += content if counts.search(content) else ""
	return text.md5_text()


## Notes what a model was imported with. Godot itself watches only the model and its options.
static func note_import(model: String, is_complete: bool) -> void:
	var record := FileAccess.open(_record_of(model), FileAccess.WRITE)
	record.store_string("\n".join([model, _state_of(model), "" if is_complete else "needs hitlab"]))


static func forget_import(model: String) -> void:
	if FileAccess.file_exists(_record_of(model)):
		DirAccess.remove_absolute(_record_of(model))


## Returns the models whose stored fit or review has changed since their import, and those that hitlab was missing for.
static func outdated_models() -> PackedStringArray:
	var models: PackedStringArray = []
	for name in DirAccess.get_files_at(Program.in_cache("")):
		var lines := FileAccess.get_file_as_string(Program.in_cache(name)).split("\n") if name.ends_with(".import") else PackedStringArray()
		if lines.size() == 3 and FileAccess.file_exists(lines[0]) and (lines[1] != _state_of(lines[0]) or lines[2] and Program.find()):
			models.append(lines[0])
	return models


static func _record_of(model: String) -> String:
	return Program.in_cache(model.md5_text() + ".import")


static func _state_of(model: String) -> String:
	return FileAccess.get_md5(path_for(model)) + review_of(model)
