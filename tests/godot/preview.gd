# Runs each throw's preview of the arguments in level.tscn, and prints its points.
extends SceneTree


func _initialize() -> void:
	await process_frame
	root.add_child((load("res://level.tscn") as PackedScene).instantiate())
	for path in OS.get_cmdline_user_args():
		var preview: Node = (load(path) as GDScript).new()
		root.add_child(preview)
		for _frame in 3:
			await physics_frame
		print("said ", JSON.stringify((preview.get("points") as Array).map(func(point: Vector3) -> Array: return [point.x, point.y, point.z])))
		preview.free()
	quit()
