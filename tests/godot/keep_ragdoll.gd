# Does with the ragdoll of the argument what a game does with a corpse. It prints, in metres:
#   pushed    how far its own bodies have moved the CharacterBody3D that it stands in
#   reparent  the farthest that a body moves in the step in which the falling ragdoll gets another parent
#   lift      how far above a sinking lift it ends
#   carried   how far it lags behind a slow platform
#   dropped   how far it falls when the floor that it sleeps on is freed
extends SceneTree

var scene: PackedScene
var simulator: PhysicalBoneSimulator3D


func _initialize() -> void:
	await process_frame
	scene = load(OS.get_cmdline_user_args()[0])
	var result := {}
	var ground := _platform(Vector3.ZERO)
	var owner := CharacterBody3D.new()
	var capsule := CollisionShape3D.new()
	capsule.shape = CapsuleShape3D.new()
	capsule.position.y = 1.01
	owner.add_child(capsule)
	owner.position.x = 3
	root.add_child(owner)
	var character := _spawn(owner, Vector3.ZERO)
	for _step in 20:
		await physics_frame
		owner.move_and_slide()
	result["pushed"] = owner.position.distance_to(Vector3(3, 0, 0))
	simulator.physical_bones_start_simulation()
	await _steps(15)
	var before := _places()
	character.reparent(root)
	owner.queue_free()
	await _steps(2)
	result["reparent"] = range(before.size()).map(func(i: int) -> float: return before[i].distance_to(_places()[i])).max()
	await _steps(400)
	var height := _places()[0].y
	ground.queue_free()
	await _steps(60)
	result["dropped"] = height - _places()[0].y
	character.queue_free()

	var lift := await _ride(Vector3(0, -0.5, 0))
	result["lift"] = _places()[0].y - lift.position.y
	var slider := await _ride(Vector3(0.3, 0, 0))
	result["carried"] = absf(_places()[0].x - slider.position.x)
	print("said ", JSON.stringify(result))
	quit()


func _ride(velocity: Vector3) -> Node3D:
	var platform := _platform(Vector3(0, 0, 50 * velocity.x))
	_spawn(root, platform.position)
	await _steps(3)
	simulator.physical_bones_start_simulation()
	for _step in 720:
		await physics_frame
		platform.position += velocity / 60
	return platform


func _platform(top: Vector3) -> AnimatableBody3D:
	var body := AnimatableBody3D.new()
	var slab := CollisionShape3D.new()
	slab.shape = BoxShape3D.new()
	slab.shape.set("size", Vector3(12, 1, 12))
	slab.position.y = -0.5
	body.add_child(slab)
	body.position = top
	root.add_child(body)
	return body


func _spawn(parent: Node, place: Vector3) -> Node3D:
	var character := scene.instantiate() as Node3D
	character.position = place
	parent.add_child(character)
	simulator = character.find_child("Ragdoll")
	return character


func _places() -> Array[Vector3]:
	var places: Array[Vector3] = []
	for body: PhysicalBone3D in simulator.get_children():
		places.append(body.global_position)
	return places


func _steps(count: int) -> void:
	for _step in count:
		await physics_frame
