@tool
## Finds the program hitlab, and asks it for a fit.
extends RefCounted

const SETTING: String = "hitlab/program"
const MISSING: String = "hitlab was not found. Name it in Editor Settings > Hitlab > Program, or put it on the path"


## Returns its full path, or an empty string.
static func find() -> String:
	var settings := EditorInterface.get_editor_settings()
	var candidates: PackedStringArray = [settings.get_setting(SETTING) if settings.has_setting(SETTING) else "",
			OS.get_environment("HITLAB")]
	# "hitlab addon" leaves its own path in Godot's cache, which is not shared with other machines.
	if FileAccess.file_exists(in_cache("program.txt")):
		candidates.append(FileAccess.get_file_as_string(in_cache("program.txt")))
	var is_windows := OS.has_feature("windows")
	for folder in OS.get_environment("PATH").split(";" if is_windows else ":", false):
		candidates.append(folder.path_join("hitlab.exe" if is_windows else "hitlab"))
	for candidate in candidates:
		if candidate.is_absolute_path() and FileAccess.file_exists(candidate):
			return candidate
	return ""


## Returns the full path of a file that belongs to this machine alone.
static func in_cache(name: String) -> String:
	var folder := ProjectSettings.globalize_path("res://.godot/hitlab")
	DirAccess.make_dir_recursive_absolute(folder)
	return folder.path_join(name)


## Returns {"text": ...} with the fit in the format of a stored one, or {"error": ...}. It may run on any thread.
## Each of `inputs` has the "bytes" of a model file, and its "extension".
static func fit(program: String, options: Dictionary, inputs: Array[Dictionary]) -> Dictionary:
	var stem := in_cache("%d_%d" % [OS.get_process_id(), OS.get_thread_caller_id()])
	var files: PackedStringArray = [stem + ".json", stem + ".cfg"]
	var listed: Array[Dictionary] = []
	for input in inputs:
		files.append("%s_%d.%s" % [stem, listed.size(), input["extension"]])
		FileAccess.open(files[-1], FileAccess.WRITE).store_buffer(input["bytes"] as PackedByteArray)
		listed.append({"file": files[-1], "node": input.get("node", ""), "bones": input.get("bones", [])})
	var request := options.merged({"format": "hitlab-addon-request", "version": 1, "inputs": listed, "output": files[1]})
	FileAccess.open(files[0], FileAccess.WRITE).store_string(JSON.stringify(request))
	var errors := _run(program, ["addon", ProjectSettings.globalize_path("res://"), "--request", files[0]])
	var answer := {"error": errors if errors else "%s ended without an answer" % program}
	if FileAccess.file_exists(files[1]):
		answer = {"text": FileAccess.get_file_as_string(files[1])}
	for file in files:
		DirAccess.remove_absolute(file)
	return answer


## Waits for a program, and returns its last message. OS.execute() would pass the arguments through a shell.
static func _run(program: String, arguments: PackedStringArray) -> String:
	var process := OS.execute_with_pipe(program, arguments)
	if process.is_empty():
		return "%s cannot be started" % program
	var errors: FileAccess = process["stderr"]
	var last := ""
	while errors.is_open() and errors.get_error() == OK:
		var line := errors.get_line()
		last = line if line else last
	while OS.is_process_running(process["pid"] as int):
		OS.delay_msec(1)
	return last.trim_prefix("hitlab: ")
