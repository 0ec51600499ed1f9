# Runs each throw's preview of the arguments in the scene that comes first, and prints its points.
extends SceneTree

const Balls := preload("throw_balls.gd")


func _initialize() -> void:
	await process_frame
	root.add_child(Balls.still_level(OS.get_cmdline_user_args()[0]))
	for path in OS.get_cmdline_user_args().slice(1):
		var preview: Node = (load(path) as GDScript).new()
		root.add_child(preview)
		for _frame in 3:
			await physics_frame
		print("said ", JSON.stringify((preview.get("points") as Array).map(func(point: Vector3) -> Array: return [point.x, point.y, point.z])))
		preview.free()
	quit()
