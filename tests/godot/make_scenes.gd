# Writes scenes with every kind of shape and body, at random places and scales.
extends SceneTree

var random := RandomNumberGenerator.new()
var scene := Node3D.new()


func _initialize() -> void:
	random.seed = 2
	var hull := ConvexPolygonShape3D.new()
	hull.points = [Vector3(-1, 0, -1), Vector3(1, 0, -1), Vector3(0, 0, 1), Vector3(0.2, 1.5, 0), Vector3(0, 0.2, 0)]
	var sheet := PrismMesh.new().create_trimesh_shape()
	var both_sides := QuadMesh.new().create_trimesh_shape()
	both_sides.backface_collision = true
	var shapes: Array[Shape3D] = [BoxShape3D.new(), SphereShape3D.new(), CapsuleShape3D.new(), CylinderShape3D.new(), hull, sheet,
			both_sides, _hills(5, 3)]
	# The scale is even, uneven or mirrored, on the body or on its shapes.
	for index in 64:
		var body := _add(scene, RigidBody3D.new() if index % 8 < 2 and index < 16 else StaticBody3D.new(), Vector3(index % 8, 0, index >> 3) * 6)
		var uneven := Vector3(random.randf_range(0.7, 1.6), random.randf_range(0.7, 1.6), random.randf_range(0.7, 1.6))
		var kind := index >> 3
		body.basis = _turn() * Basis.from_scale(uneven if kind in [2, 3, 4] else Vector3.ONE * (1.3 if kind == 5 else -1.0 if kind == 6 else 1.0))
		for count in 2 if kind in [1, 4, 5] else 1:
			var holder := _shape(body, shapes[(index + 3 * count) % 8], Vector3(count, 0.3, 0))
			holder.basis = Basis() if kind == 2 else _turn() * Basis.from_scale(uneven if kind == 7 else Vector3.ONE)
	_add_oddities(shapes[0])
	_add_grid(shapes)
	_add_csg()
	_save("res://shapes.tscn")
	_save("res://shapes.scn")

	scene.free()
	scene = Node3D.new()
	var ground := _add(scene, StaticBody3D.new(), Vector3.ZERO)
	_shape(ground, _hills(17, 17), Vector3.ZERO).scale = Vector3.ONE * 0.5
	var boundary := WorldBoundaryShape3D.new()
	boundary.plane = Plane(Vector3(0.1, 1, 0).normalized(), -20)
	_shape(ground, boundary, Vector3.ZERO)
	_save("res://terrain.tscn")
	scene.free()
	quit()


func _add_oddities(box: Shape3D) -> void:
	var group := _add(scene, Node3D.new(), Vector3(-8, 0, 0))
	group.basis = _turn()
	var plain := Node.new()
	group.add_child(plain, true)
	plain.owner = scene
	_shape(_add(plain, StaticBody3D.new(), Vector3(-8, 0, 6)), box, Vector3.ZERO)
	var bodies: Array[Node3D] = []
	for index in 6:
		bodies.append(_add(group, Area3D.new() if index == 5 else AnimatableBody3D.new(), Vector3(0, 2 * index, 0)))
		_shape(bodies[-1], box, Vector3.ZERO).disabled = index == 0
	bodies[1].top_level = true
	bodies[2].process_mode = Node.PROCESS_MODE_DISABLED
	bodies[3].visible = false
	bodies[3].set("collision_layer", 4)
	bodies[4].set("collision_layer", 0)
	var polygon := CollisionPolygon3D.new()
	polygon.polygon = [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(0, -0.3), Vector2(-1, 1)]
	_add(_add(scene, StaticBody3D.new(), Vector3(-8, 0, 12)), polygon, Vector3.ZERO).basis = _turn()


func _add_grid(shapes: Array[Shape3D]) -> void:
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	for item in 6:
		grid.mesh_library.create_item(item)
		grid.mesh_library.set_item_mesh(item, BoxMesh.new())
		grid.mesh_library.set_item_shapes(item, [shapes[item], Transform3D(_turn(), Vector3(0.1, 0.2, 0))])
	grid.cell_size = Vector3(2, 1.5, 3)
	grid.cell_scale = 1.2
	grid.cell_center_y = false
	for cell in 24:
		grid.set_cell_item(Vector3i(cell % 5 - 2, cell % 2, -(cell >> 2)), cell % 6, cell)
	_add(scene, grid, Vector3(10, 0, -14)).basis = _turn()


func _add_csg() -> void:
	for index in 6:
		var block := CSGBox3D.new()
		block.size = Vector3(3, 2, 2)
		block.use_collision = index > 0
		_add(scene, block, Vector3(6 * index, 0, 52)).basis = _turn()
		var hole := CSGCylinder3D.new()
		hole.operation = CSGShape3D.OPERATION_SUBTRACTION
		hole.height = 5
		_add(block, hole, Vector3(0.4, 0, 0))


func _hills(width: int, depth: int) -> HeightMapShape3D:
	var map := HeightMapShape3D.new()
	map.map_width = width
	map.map_depth = depth
	map.map_data = range(width * depth).map(func(_at: int) -> float: return random.randf() * 2)
	return map


func _turn() -> Basis:
	return Basis.from_euler(Vector3(random.randf(), random.randf(), random.randf()) * TAU)


func _add(parent: Node, node: Node3D, position: Vector3) -> Node3D:
	node.position = position
	parent.add_child(node, true)
	node.owner = scene
	return node


func _shape(body: Node, shape: Shape3D, position: Vector3) -> CollisionShape3D:
	var holder := CollisionShape3D.new()
	holder.shape = shape
	return _add(body, holder, position)


func _save(path: String) -> void:
	scene.name = "Level"
	var packed := PackedScene.new()
	packed.pack(scene)
	ResourceSaver.save(packed, path, ResourceSaver.FLAG_COMPRESS)
