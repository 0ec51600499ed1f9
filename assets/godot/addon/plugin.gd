@tool
## hitlab's add-on. "hitlab addon PROJECT" installs and renews this folder, so do not edit it. MIT licence, like hitlab.
extends EditorPlugin

enum Item { FIT_FOR_CONTACT, FIT_FOR_SHOTS, OPEN_SCENE }

const Importer := preload("importer.gd")
const Program := preload("program.gd")
const Selection := preload("selection.gd")
const Store := preload("store.gd")

var _importer := Importer.new()
var _menu: MenuButton


func _enter_tree() -> void:
	add_scene_post_import_plugin(_importer)
	var settings := EditorInterface.get_editor_settings()
	if not settings.has_setting(Program.SETTING):
		settings.set_setting(Program.SETTING, "")
	settings.set_initial_value(Program.SETTING, "", false)
	settings.add_property_info({"name": Program.SETTING, "type": TYPE_STRING, "hint": PROPERTY_HINT_GLOBAL_FILE})

	_menu = MenuButton.new()
	_menu.text = "hitlab"
	_menu.flat = false
	_menu.theme_type_variation = &"FlatMenuButton"
	_menu.get_popup().add_item("Fit Selected for Contact", Item.FIT_FOR_CONTACT)
	_menu.get_popup().add_item("Fit Selected for Shots", Item.FIT_FOR_SHOTS)
	_menu.get_popup().add_separator()
	_menu.get_popup().add_item("Open This Scene in hitlab", Item.OPEN_SCENE)
	_menu.get_popup().id_pressed.connect(run)
	_menu.about_to_popup.connect(_enable_items)
	add_control_to_container(CONTAINER_SPATIAL_EDITOR_MENU, _menu)

	EditorInterface.get_file_system_dock().files_moved.connect(_move_stored_fit)
	EditorInterface.get_file_system_dock().file_removed.connect(_remove_stored_fit)
	# The first scan is still to come, and imports each model whose result is gone.
	for model in Store.outdated_models():
		DirAccess.remove_absolute("res://.godot/imported/%s-%s.scn" % [model.get_file(), model.md5_text()])


func _exit_tree() -> void:
	remove_scene_post_import_plugin(_importer)
	remove_control_from_container(CONTAINER_SPATIAL_EDITOR_MENU, _menu)
	_menu.queue_free()


func _notification(what: int) -> void:
	if what == NOTIFICATION_APPLICATION_FOCUS_IN:
		_reimport_outdated()


func run(item: int) -> void:
	if item == Item.OPEN_SCENE:
		_open_scene()
		return
	_menu.disabled = true
	_menu.text = "Fitting…"
	var nodes := EditorInterface.get_selection().get_transformable_selected_nodes()
	for failure in await Selection.fit_nodes(nodes, "contact" if item == Item.FIT_FOR_CONTACT else "shots", get_undo_redo()):
		_complain(failure)
	_menu.disabled = false
	_menu.text = "hitlab"


func _enable_items() -> void:
	var popup := _menu.get_popup()
	for item: int in [Item.FIT_FOR_CONTACT, Item.FIT_FOR_SHOTS]:
		popup.set_item_disabled(popup.get_item_index(item), EditorInterface.get_selection().get_selected_nodes().is_empty())


func _open_scene() -> void:
	var scene := EditorInterface.get_edited_scene_root()
	var program := Program.find()
	if not program or not scene or not scene.scene_file_path:
		_complain("Save the scene first" if program else Program.MISSING)
		return
	EditorInterface.save_scene()
	var arguments: PackedStringArray = [ProjectSettings.globalize_path(scene.scene_file_path)]
	# A Godot that was started through a loader does not know its own path.
	if "godot" in OS.get_executable_path().get_file().to_lower():
		arguments.append_array(["--godot", OS.get_executable_path()])
	if OS.create_process(program, arguments) < 0:
		_complain("%s cannot be started" % program)


## Godot starts a scan of its own when it gets the focus, and an import must not run inside that.
func _reimport_outdated() -> void:
	var files := EditorInterface.get_resource_filesystem()
	await get_tree().create_timer(0.5).timeout
	while files.is_scanning() or DisplayServer.window_get_active_popup() != DisplayServer.INVALID_WINDOW_ID:
		await get_tree().create_timer(0.5).timeout
	var models := Store.outdated_models()
	if not models.is_empty():
		files.reimport_files(models)


static func _move_stored_fit(from: String, to: String) -> void:
	if FileAccess.file_exists(Store.path_for(from)):
		DirAccess.rename_absolute(Store.path_for(from), Store.path_for(to))


static func _remove_stored_fit(model: String) -> void:
	if FileAccess.file_exists(Store.path_for(model)):
		OS.move_to_trash(ProjectSettings.globalize_path(Store.path_for(model)))


static func _complain(message: String) -> void:
	EditorInterface.get_editor_toaster().push_toast("hitlab: " + message, EditorToaster.SEVERITY_ERROR)
	printerr("hitlab: ", message)
