# Casts rays at a scene in Godot's own physics, and prints each with its distance and the path of what it hit.
# The arguments after "--" are the number of rays and the scenes.
extends SceneTree

var random := RandomNumberGenerator.new()


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	await process_frame
	for path in arguments.slice(1):
		var scene := (load(path) as PackedScene).instantiate()
		_stand_still(scene)
		root.add_child(scene)
		for _frame in 3:
			await physics_frame
		print("said ", JSON.stringify(_cast_at(scene, int(arguments[0])), "", false, true))
		scene.free()
	quit()


func _stand_still(node: Node) -> void:
	if node.get_script() and "addons/hitlab" not in (node.get_script() as Script).resource_path:
		node.set_script(null)
	if node is AnimationMixer:
		(node as AnimationMixer).active = false
	if node is RigidBody3D:
		(node as RigidBody3D).freeze = true
	for child in node.get_children():
		_stand_still(child)


# Each ray is aimed at a point in the bounds of a shape, a cell or a CSG node.
func _cast_at(scene: Node, count: int) -> Array:
	var targets: Array[AABB] = []
	var characters: Array[RID] = []
	for node: Node in scene.find_children("*", "Node3D", true, false) + [scene]:
		if node is CollisionShape3D and (node as CollisionShape3D).shape:
			targets.append((node as Node3D).global_transform * (node as CollisionShape3D).shape.get_debug_mesh().get_aabb())
		elif node is CSGShape3D and (node as CSGShape3D).is_root_shape() or node is CollisionPolygon3D:
			targets.append((node as Node3D).global_transform * ((node as CSGShape3D).get_aabb() if node is CSGShape3D else AABB(-Vector3.ONE, Vector3.ONE * 2)))
		elif node is GridMap:
			var grid := node as GridMap
			for cell in grid.get_used_cells():
				targets.append(grid.global_transform * AABB(grid.map_to_local(cell) - grid.cell_size / 2, grid.cell_size))
		if node is CharacterBody3D:
			for part: CollisionObject3D in node.find_children("*", "CollisionObject3D", true, false) + [node]:
				characters.append(part.get_rid())
	var rows := []
	random.seed = 1
	for _ray in count if targets else 0:
		var box := targets[random.randi() % targets.size()]
		var target := box.position + box.size * Vector3(random.randf(), random.randf(), random.randf())
		var reach := Vector3(random.randfn(), random.randfn(), random.randfn()).normalized() * random.randf_range(2, 12)
		var query := PhysicsRayQueryParameters3D.create(target + reach, target - reach, 0xffffffff, characters)
		var hit := root.world_3d.direct_space_state.intersect_ray(query)
		var row: Array = [query.from.x, query.from.y, query.from.z, query.to.x, query.to.y, query.to.z]
		if hit:
			var collider: Node = hit["collider"]
			row += [query.from.distance_to(hit["position"] as Vector3), String(scene.name) if collider == scene else String(scene.get_path_to(collider))]
		rows.append(row)
	return rows
