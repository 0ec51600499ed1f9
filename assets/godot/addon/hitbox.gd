## The shape of a hitbox from hitlab. It keeps a solid hitbox from pushing its own character, and a bone from stretching it.
extends CollisionShape3D

## Whether a clip scales the bone unevenly, which a physics engine cannot follow. The shape then keeps its size at rest.
@export var is_stretched: bool = false


func _ready() -> void:
	var hitbox := get_parent() as CollisionObject3D
	if is_stretched:
		scale = Vector3.ONE * pow(absf(hitbox.global_basis.determinant()), 1.0 / 3.0)
		hitbox.set_disable_scale(true)
		# Godot drops the scale only when it next computes the transform.
		hitbox.transform = hitbox.transform
	var above := hitbox.get_parent()
	while above and hitbox is PhysicsBody3D:
		if above is PhysicsBody3D:
			(above as PhysicsBody3D).add_collision_exception_with(hitbox)
		above = above.get_parent()
