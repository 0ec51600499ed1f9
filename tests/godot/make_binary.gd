# Saves each text scene of the arguments again in the binary format, plain and compressed.
extends SceneTree


func _initialize() -> void:
	for path in OS.get_cmdline_user_args():
		ResourceSaver.save(load(path), path.replace(".tscn", ".scn"))
		ResourceSaver.save(load(path), path.replace(".tscn", "_compressed.scn"), ResourceSaver.FLAG_COMPRESS)
	quit()
