# Drops each scene of the arguments on a floor. Prints its fastest fall and rise, and the lowest point of its meshes at the end.
extends SceneTree


func _initialize() -> void:
	await process_frame
	var ground := StaticBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.scale = Vector3.ONE * 20
	ground.position.y = -10
	ground.add_child(shape)
	root.add_child(ground)
	for path in OS.get_cmdline_user_args():
		var scene := (load(path) as PackedScene).instantiate() as Node3D
		scene.position.y = 2.5
		root.add_child(scene)
		var body: RigidBody3D = scene if scene is RigidBody3D else scene.find_children("*", "RigidBody3D")[0]
		var fastest := Vector2()
		for _frame in 240:
			await physics_frame
			fastest = fastest.max(Vector2(-body.linear_velocity.y, body.linear_velocity.y))
		var lowest := 1e9
		for mesh: MeshInstance3D in scene.find_children("*", "MeshInstance3D"):
			for corner in mesh.global_transform * mesh.mesh.get_faces():
				lowest = minf(lowest, corner.y)
		print("said ", JSON.stringify({"fall": fastest.x, "rise": fastest.y, "lowest": lowest}))
		scene.free()
	quit()
