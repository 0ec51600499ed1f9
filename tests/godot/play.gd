## Runs the trials of a JSON file at once, each in its own world, and says for each where its actor was on every frame.
##
## A trial has "scenes" to place, each as [path, position, turn], an "actor" with its "start", the "way" that the actor
## follows, and its "speed". The actor is "ball", "character", or the scene of a wheel, which makes a cart of four.
## With a "cell" size, the scenes become the cells of a GridMap.
extends SceneTree

const BALL_RADIUS := 0.5
const SETTLING_FRAMES := 30
const LAST_FRAME := 1200

var trials: Array = []
var frame := 0


func _initialize() -> void:
	trials = JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]))
	for trial: Dictionary in trials:
		var world := SubViewport.new()
		world.own_world_3d = true
		root.add_child(world)
		var cells: GridMap = GridMap.new() if trial.has("cell") else null
		if cells:
			cells.cell_size = Vector3.ONE * trial["cell"]
			cells.cell_center_x = false
			cells.cell_center_y = false
			cells.cell_center_z = false
			cells.mesh_library = MeshLibrary.new()
			# All cells lie in one octant, which is one body.
			cells.position = -3 * cells.cell_size
			world.add_child(cells)
		for entry: Array in trial["scenes"]:
			var scene: Node3D = load(entry[0]).instantiate()
			scene.transform = Transform3D(Basis(Vector3.UP, deg_to_rad(entry[2])), _point(entry[1]))
			if cells:
				_add_cell(cells, scene)
			else:
				world.add_child(scene)
		var actor: String = trial["actor"]
		var start := _point(trial["start"])
		trial["body"] = _ball(world, start) if actor == "ball" else _character(world, start) if actor == "character" else _cart(world, start, actor)
		trial["trail"] = []


func _physics_process(delta: float) -> bool:
	frame += 1
	for trial: Dictionary in trials:
		var body: PhysicsBody3D = trial["body"]
		var way: Array = trial["way"]
		var velocity := Vector3.ZERO
		if frame > SETTLING_FRAMES:
			trial["trail"].append([body.position.x, body.position.y, body.position.z, rad_to_deg(body.basis.y.angle_to(Vector3.UP))])
			var ahead := (_point(way[0]) - body.position) * Vector3(1, 0, 1) if way else Vector3.ZERO
			velocity = ahead.normalized() * trial["speed"]
			if ahead.length() < 2 * delta * trial["speed"]:
				way.pop_front()
		var character := body as CharacterBody3D
		if character:
			character.velocity = velocity + Vector3.UP * (0.0 if character.is_on_floor() else character.velocity.y - 9.8 * delta)
			character.move_and_slide()
		else:
			var rigid := body as RigidBody3D
			rigid.linear_velocity = velocity + Vector3.UP * rigid.linear_velocity.y
	if frame == LAST_FRAME:
		for trial: Dictionary in trials:
			print("said ", JSON.stringify({"trail": trial["trail"], "arrived": trial["way"].is_empty()}))
	return frame >= LAST_FRAME


static func _point(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])


static func _add_cell(cells: GridMap, scene: Node3D) -> void:
	var item := cells.mesh_library.get_last_unused_item_id()
	var shapes := []
	for collision: CollisionShape3D in scene.find_children("*", "CollisionShape3D"):
		shapes += [collision.shape, collision.transform]
	cells.mesh_library.create_item(item)
	cells.mesh_library.set_item_shapes(item, shapes)
	cells.set_cell_item(Vector3i(((scene.position - cells.position) / cells.cell_size).round()), item, cells.get_orthogonal_index_from_basis(scene.basis))
	scene.free()


static func _add(world: Node, body: PhysicsBody3D, position: Vector3, shape: Shape3D, lift: float) -> PhysicsBody3D:
	var collision := CollisionShape3D.new()
	collision.shape = shape
	collision.position.y = lift
	body.add_child(collision)
	body.position = position
	world.add_child(body)
	return body


static func _ball(world: Node, start: Vector3) -> PhysicsBody3D:
	var ball := RigidBody3D.new()
	ball.can_sleep = false
	var shape := SphereShape3D.new()
	shape.radius = BALL_RADIUS
	return _add(world, ball, start + Vector3.UP * BALL_RADIUS, shape, 0)


static func _character(world: Node, start: Vector3) -> PhysicsBody3D:
	var shape := CapsuleShape3D.new()
	shape.radius = 0.3
	shape.height = 1.8
	return _add(world, CharacterBody3D.new(), start, shape, 0.9)


## The wheels turn about Z, so the cart runs along X.
static func _cart(world: Node, start: Vector3, wheel_scene: String) -> PhysicsBody3D:
	var chassis := RigidBody3D.new()
	chassis.mass = 100
	chassis.can_sleep = false
	var shape := BoxShape3D.new()
	shape.size = Vector3(2, 0.2, 1)
	_add(world, chassis, start, shape, 0)
	for corner: Vector3 in [Vector3(1, 0, 1), Vector3(1, 0, -1), Vector3(-1, 0, 1), Vector3(-1, 0, -1)]:
		var wheel: RigidBody3D = load(wheel_scene).instantiate()
		wheel.position = start + corner * 0.8
		world.add_child(wheel)
		var hinge := HingeJoint3D.new()
		hinge.position = wheel.position
		world.add_child(hinge)
		hinge.node_a = hinge.get_path_to(chassis)
		hinge.node_b = hinge.get_path_to(wheel)
	return chassis
