@tool
## The only plug-in of the project in which hitlab has Godot import models. It adds the colliders that the add-on has stored.
extends EditorPlugin

const Mirror := preload("mirror.gd")
const Importer := preload("res://addons/hitlab/importer.gd")

var _mirror := Mirror.new()
var _importer := Importer.new()


func _enter_tree() -> void:
	_mirror.project = FileAccess.get_file_as_string("res://original.txt")
	ResourceLoader.add_resource_format_loader(_mirror, true)
	_importer.may_fit = false
	add_scene_post_import_plugin(_importer)


func _exit_tree() -> void:
	remove_scene_post_import_plugin(_importer)
	ResourceLoader.remove_resource_format_loader(_mirror)
