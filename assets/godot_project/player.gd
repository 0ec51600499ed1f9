## Walks with the arrow keys, jumps with the space bar, and pushes the bodies that it walks into.
extends CharacterBody3D

const SPEED: float = 4.0
const JUMP_SPEED: float = 4.5


func _physics_process(delta: float) -> void:
	var steering := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down") * SPEED
	velocity = Vector3(steering.x, velocity.y, steering.y) + get_gravity() * delta
	if is_on_floor() and Input.is_action_just_pressed("ui_accept"):
		velocity.y = JUMP_SPEED
	move_and_slide()
	for index in get_slide_collision_count():
		var body := get_slide_collision(index).get_collider() as RigidBody3D
		if body:
			body.apply_central_impulse(Vector3(steering.x, 0, steering.y) * body.mass * delta * 3)
