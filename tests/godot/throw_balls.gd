# Throws a RigidBody3D ball into a scene for each entry of a JSON file, and prints its path and the contacts of its first hit.
# Arguments: the scene, the file, and the number of steps.
extends SceneTree


class Ball extends RigidBody3D:
	var path: Array = []
	var first_contacts: Array = []
	var _free_velocity := Vector3.ZERO

	func _ready() -> void:
		_free_velocity = linear_velocity

	func _integrate_forces(state: PhysicsDirectBodyState3D) -> void:
		_free_velocity = _free_velocity * (1 - state.total_linear_damp * state.step) + state.total_gravity * state.step
		var place := state.transform.origin
		path.append([place.x, place.y, place.z])
		# Jolt also lists a surface that is only near. It has been hit once the velocity shows it.
		if first_contacts.is_empty() and not state.linear_velocity.is_equal_approx(_free_velocity):
			for index in state.get_contact_count():
				var point := state.get_contact_collider_position(index)
				first_contacts.append([point.x, point.y, point.z])
		_free_velocity = state.linear_velocity


static func _vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0] as float, numbers[1] as float, numbers[2] as float)


## hitlab takes a level as it is before any script runs, with everything in it static, and without its characters.
static func still_level(path: String) -> Node:
	var level := (load(path) as PackedScene).instantiate()
	for node: Node in [level] + level.find_children("*", "", true, false):
		node.set_script(null)
		if node is RigidBody3D:
			(node as RigidBody3D).freeze = true
	for character in level.find_children("*", "CharacterBody3D", true, false):
		character.queue_free()
	return level


func _ball(throw: Dictionary) -> Ball:
	var ball := Ball.new()
	var shape := CollisionShape3D.new()
	var sphere := SphereShape3D.new()
	sphere.radius = throw["radius"]
	shape.shape = sphere
	ball.add_child(shape)
	ball.physics_material_override = PhysicsMaterial.new()
	ball.physics_material_override.bounce = throw["bounciness"]
	ball.physics_material_override.friction = throw["friction"]
	ball.continuous_cd = true
	ball.contact_monitor = true
	ball.max_contacts_reported = 4
	ball.collision_layer = 0
	ball.collision_mask = 0xffffffff
	ball.position = _vector(throw["from"] as Array)
	ball.linear_velocity = _vector(throw["velocity"] as Array)
	ball.angular_velocity = _vector(throw["spin"] as Array)
	return ball


func _initialize() -> void:
	await process_frame
	var arguments := OS.get_cmdline_user_args()
	root.add_child(still_level(arguments[0]))
	for _frame in 5:
		await physics_frame
	var balls: Array[Ball] = []
	for throw: Dictionary in JSON.parse_string(FileAccess.get_file_as_string(arguments[1])):
		balls.append(_ball(throw))
		root.add_child(balls[-1])
	for _frame in arguments[2].to_int() + 1:
		await physics_frame
	for ball in balls:
		print("said ", JSON.stringify({"path": ball.path.slice(0, arguments[2].to_int()), "first_contacts": ball.first_contacts}))
	quit()
