# Opens level.tscn in the editor, and saves it.
@tool
extends EditorPlugin


func _ready() -> void:
	await EditorInterface.get_resource_filesystem().filesystem_changed
	await get_tree().create_timer(0.2).timeout
	EditorInterface.open_scene_from_path("res://level.tscn")
	await get_tree().process_frame
	EditorInterface.save_scene_as("res://level.tscn", false)
	get_tree().quit()
