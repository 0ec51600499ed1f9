# Prints what is left of the work of edit_exports.gd, and the number of shapes.
extends SceneTree


func _init():
	for name in ["prop", "level", "figure"]:
		var root = load("res://%s.tscn" % name).instantiate()
		var holder = root.find_child("lamp").get_parent()
		var signals = holder.get_signal_connection_list("visibility_changed").size()
		print("said ", JSON.stringify([root.health, holder.get_class(), holder.is_in_group("loot"), signals,
			root.find_children("*", "CollisionShape3D").filter(func(each): return each.shape != null).size()]))
		root.free()
	quit()
