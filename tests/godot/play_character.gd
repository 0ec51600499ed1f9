# Puts each character of the arguments on a CharacterBody3D, and plays half a second of each clip. Prints how far the body
# has moved, how many hitboxes there are, and for each clip the share of the posed skin that is near one, and
# rays along -Z with their distances.
extends SceneTree

var random := RandomNumberGenerator.new()


func _initialize() -> void:
	await process_frame
	for path in OS.get_cmdline_user_args():
		var body := CharacterBody3D.new()
		var capsule := CollisionShape3D.new()
		capsule.shape = CapsuleShape3D.new()
		capsule.position.y = 1
		body.add_child(capsule)
		var character := (load(path) as PackedScene).instantiate()
		body.add_child(character)
		root.add_child(body)
		var player: AnimationPlayer = character.find_children("*", "AnimationPlayer")[0]
		var shares := []
		var rays := {}
		for clip in player.get_animation_list():
			player.play(clip)
			for _frame in 20:
				await physics_frame
				body.move_and_slide()
			player.seek(minf(0.5, player.current_animation_length / 2), true)
			player.pause()
			for _frame in 3:
				await physics_frame
			shares.append(_share_covered(character, body))
			rays[clip] = _rays(body)
		print("said ", JSON.stringify({"moved": body.position.length(), "hitboxes": character.find_children("*", "CollisionShape3D").size(), "shares": shares, "rays": rays}))
		body.free()
	quit()


func _rays(body: CharacterBody3D) -> Array:
	var rows := []
	for _ray in 2000:
		var from := Vector3(random.randf_range(-0.4, 0.4), random.randf_range(0, 1.5), 2)
		var query := PhysicsRayQueryParameters3D.create(from, from + Vector3.FORWARD * 4, 1, [body.get_rid()])
		query.collide_with_areas = true
		var hit := root.world_3d.direct_space_state.intersect_ray(query)
		rows.append([from.x, from.y, from.z, from.distance_to(hit["position"] as Vector3) if hit else -1.0])
	return rows


func _share_covered(character: Node, body: CharacterBody3D) -> float:
	var corners: PackedVector3Array = []
	for mesh: MeshInstance3D in character.find_children("*", "MeshInstance3D"):
		if mesh.skin:
			corners += _posed_corners(mesh)
	var size := 0.0
	for corner in corners:
		size = maxf(size, corner.distance_to(corners[0]))
	var covered := 0
	random.seed = 1
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = SphereShape3D.new()
	query.shape.set("radius", 0.025 * size)
	query.collide_with_areas = true
	query.exclude = [body.get_rid()]
	for _sample in 300:
		query.transform.origin = corners[random.randi() % corners.size()]
		covered += root.world_3d.direct_space_state.intersect_shape(query, 1).size()
	return covered / 300.0


func _posed_corners(mesh: MeshInstance3D) -> PackedVector3Array:
	var skeleton := mesh.get_parent() as Skeleton3D
	var places: Array[Transform3D] = []
	for bind in mesh.skin.get_bind_count():
		var bone := skeleton.find_bone(mesh.skin.get_bind_name(bind))
		places.append(skeleton.global_transform * skeleton.get_bone_global_pose(bone) * mesh.skin.get_bind_pose(bind))
	var corners: PackedVector3Array = []
	for surface in mesh.mesh.get_surface_count():
		var arrays := mesh.mesh.surface_get_arrays(surface)
		var points: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
		var weights: PackedFloat32Array = arrays[Mesh.ARRAY_WEIGHTS]
		var each := roundi(weights.size() / float(points.size()))
		for index in range(0, points.size(), 7):
			var posed := Vector3.ZERO
			for at in range(index * each, (index + 1) * each):
				posed += places[arrays[Mesh.ARRAY_BONES][at]] * points[index] * weights[at]
			corners.append(posed)
	return corners
