# Drops each ragdoll of the arguments from poses of its clips, all at once, onto a floor 10 cm below its lowest shape.
# The first argument is the number of poses. A model without a ragdoll gets what the editor's "Create Physical Skeleton"
# makes. It measures only where the bodies are, and prints for each drop:
#   jerk       the fastest that a body moves in the first two steps, beyond its free fall, in m/s
#   stretch    the farthest that a joint gets from where it started on its parent, in metres
#   backwards  the most that a knee or an elbow bends against the way that the clips bend it, in degrees
#   rest       when the last body stopped moving faster than 5 cm/s, in seconds
#   lag        the farthest that a bone of the drawn skeleton is from its body at the end, in metres
#   sink       the lowest that a body's centre gets, in metres
#   fall       how far its highest bone has come down, as a share of its height
extends SceneTree

const SECONDS: int = 7
const SPACING: float = 15

## Knees and elbows, by the names of the usual rigs.
var hinge_names := RegEx.create_from_string(r"(?i)^(?!.*(twist|\.\d|upleg|ik)).*(shin|calf|lower_?(leg|arm)|fore_?arm|(left|right)leg|joint_[LR]_+2)")


class Drop:
	var skeleton: Skeleton3D
	var simulator: PhysicalBoneSimulator3D
	var player: AnimationPlayer
	var bodies: Array[PhysicalBone3D] = []
	var parents: Dictionary[PhysicalBone3D, PhysicalBone3D] = {}
	var anchors: Dictionary[PhysicalBone3D, Vector3] = {}
	var last: Dictionary[PhysicalBone3D, Vector3] = {}
	var first_bends: Dictionary[PhysicalBone3D, float] = {}
	var result := {"jerk": 0.0, "stretch": 0.0, "backwards": 0.0, "rest": 0.0}

	func bone_of(body: PhysicalBone3D) -> Transform3D:
		return body.global_transform * body.body_offset.affine_inverse()

	func note_lag() -> void:
		for body in bodies:
			var drawn := skeleton.global_transform * skeleton.get_bone_global_pose(body.get_bone_id())
			result["lag"] = maxf(result.get("lag", 0.0) as float, drawn.origin.distance_to(bone_of(body).origin))

	func top() -> float:
		return bodies.map(func(body: PhysicalBone3D) -> float: return body.global_position.y).max()


func _initialize() -> void:
	await process_frame
	var ground := StaticBody3D.new()
	var slab := CollisionShape3D.new()
	slab.shape = BoxShape3D.new()
	slab.shape.set("size", Vector3(200, 2, 200))
	slab.position.y = -1
	ground.add_child(slab)
	root.add_child(ground)
	var arguments := OS.get_cmdline_user_args()
	for path in arguments.slice(1):
		print("said ", JSON.stringify(await _drop_all(load(path) as PackedScene, arguments[0].to_int())))
	quit()


func _drop_all(scene: PackedScene, count: int) -> Array:
	var all := Node3D.new()
	root.add_child(all)
	var drops: Array[Drop] = []
	for index in count:
		var character := scene.instantiate() as Node3D
		character.position = Vector3(index % 5 - 2, 0, floori(index / 5.0) - 2) * SPACING
		all.add_child(character)
		drops.append(_drop_of(character))
	var hinges := _hinges_of(drops[0])
	var clips := Array(drops[0].player.get_animation_list()).filter(func(clip: String) -> bool: return clip != "RESET")
	for index in count:
		drops[index].player.play(clips[floori(index * clips.size() / float(count))] as String)
		drops[index].player.seek(drops[index].player.current_animation_length * fmod(0.3 + index * 0.618, 1), true)
		drops[index].player.pause()
	for _frame in 3:
		await physics_frame
	for index in count:
		(all.get_child(index) as Node3D).position.y += 0.1 - _lowest(drops[index])
	for _frame in 4:
		await physics_frame
	for drop in drops:
		drop.simulator.physical_bones_start_simulation()
		drop.result["fall"] = drop.top()
		_measure(drop, hinges, 0)
	for step in range(1, 60 * SECONDS + 1):
		await physics_frame
		for drop in drops:
			_measure(drop, hinges, step)
	for drop in drops:
		drop.skeleton.skeleton_updated.connect(drop.note_lag)
	for _frame in 2:
		await physics_frame
	for drop in drops:
		drop.result["fall"] = 1 - drop.top() / (drop.result["fall"] as float)
	all.free()
	return drops.map(func(drop: Drop) -> Dictionary: return drop.result.merged({"hinges": hinges.size()}))


func _drop_of(character: Node) -> Drop:
	var drop := Drop.new()
	var simulators := character.find_children("*", "PhysicalBoneSimulator3D")
	drop.simulator = simulators[0] if simulators else _stock_ragdoll(character.find_children("*", "Skeleton3D")[0] as Skeleton3D)
	drop.skeleton = drop.simulator.get_skeleton()
	drop.player = character.find_children("*", "AnimationPlayer")[0]
	drop.bodies.assign(drop.simulator.get_children())
	for body in drop.bodies:
		var bone := drop.skeleton.get_bone_parent(body.get_bone_id())
		while bone >= 0 and not drop.parents.has(body):
			for other in drop.bodies:
				if other.get_bone_id() == bone:
					drop.parents[body] = other
			bone = drop.skeleton.get_bone_parent(bone)
		if body.has_meta("joined_to"):
			drop.parents[body] = drop.simulator.get_node(body.get_meta("joined_to") as String)
	return drop


## A thin capsule from each bone to its first child, held by pins.
func _stock_ragdoll(skeleton: Skeleton3D) -> PhysicalBoneSimulator3D:
	var simulator := PhysicalBoneSimulator3D.new()
	skeleton.add_child(simulator)
	for bone in skeleton.get_bone_count():
		var children := skeleton.get_bone_children(bone)
		var to_child := skeleton.get_bone_rest(children[0]).origin if children else Vector3.ZERO
		if to_child.is_zero_approx():
			continue
		var shape := CollisionShape3D.new()
		var capsule := CapsuleShape3D.new()
		capsule.radius = 0.1 * to_child.length()
		capsule.height = to_child.length()
		shape.shape = capsule
		var body := PhysicalBone3D.new()
		body.add_child(shape)
		body.body_offset = Transform3D(Basis(Quaternion(Vector3.UP, to_child.normalized())), to_child / 2)
		body.set("bone_name", skeleton.get_bone_name(bone))
		simulator.add_child(body)
		body.joint_type = PhysicalBone3D.JOINT_TYPE_PIN
	return simulator


func _lowest(drop: Drop) -> float:
	var lowest := INF
	for shape: CollisionShape3D in drop.simulator.find_children("*", "CollisionShape3D", true, false):
		for point: Vector3 in shape.shape.get_debug_mesh().surface_get_arrays(0)[Mesh.ARRAY_VERTEX]:
			lowest = minf(lowest, (shape.global_transform * point).y)
	return lowest


## Returns for each knee and elbow, by its index among the bodies: the axis about which the clips bend it, in the space of
## the parent's bone, and the way to the limb's far end, in the space of its own.
func _hinges_of(drop: Drop) -> Dictionary[int, Array]:
	var hinges: Dictionary[int, Array] = {}
	var skeleton := drop.skeleton
	for index in drop.bodies.size():
		var body := drop.bodies[index]
		var bone := body.get_bone_id()
		if not hinge_names.search(skeleton.get_bone_name(bone)) or not drop.parents.has(body):
			continue
		var children := Array(skeleton.get_bone_children(bone)).map(func(child: int) -> Vector3: return skeleton.get_bone_rest(child).origin)
		children.sort_custom(func(a: Vector3, b: Vector3) -> bool: return a.length() > b.length())
		var along: Vector3 = children[0] if children else body.body_offset.origin
		var axis := Vector3.ZERO
		for clip in drop.player.get_animation_list():
			drop.player.play(clip)
			for sample in 8:
				drop.player.seek(drop.player.current_animation_length * sample / 8, true)
				var lower := skeleton.get_bone_global_pose(drop.parents[body].get_bone_id()).affine_inverse() * skeleton.get_bone_global_pose(bone)
				axis += lower.origin.normalized().cross((lower.basis * along).normalized())
		hinges[index] = [axis.normalized(), along]
	return hinges


func _measure(drop: Drop, hinges: Dictionary[int, Array], step: int) -> void:
	var result := drop.result
	for index in drop.bodies.size():
		var body := drop.bodies[index]
		var bone := drop.bone_of(body)
		var velocity: Vector3 = (body.global_position - drop.last.get(body, body.global_position)) * 60
		drop.last[body] = body.global_position
		if step in [1, 2]:
			result["jerk"] = maxf(result["jerk"] as float, (velocity + Vector3.UP * 9.8 * step / 60).length())
		if not velocity.length() < 0.05:
			result["rest"] = step / 60.0
		result["sink"] = minf(result.get("sink", 9.0) as float, body.global_position.y)
		if not drop.parents.has(body):
			continue
		var parent := drop.bone_of(drop.parents[body])
		var anchor: Vector3 = drop.anchors.get_or_add(body, parent.affine_inverse() * bone.origin)
		result["stretch"] = maxf(result["stretch"] as float, (parent * anchor).distance_to(bone.origin))
		if hinges.has(index):
			var lower := parent.affine_inverse() * bone
			var axis: Vector3 = hinges[index][0]
			var bend := rad_to_deg(anchor.slide(axis).signed_angle_to((lower.basis * (hinges[index][1] as Vector3)).slide(axis), axis))
			# A clip may itself hold it a little backwards, and a limb that is folded flat is not.
			var allowed := minf(0, drop.first_bends.get_or_add(body, bend) as float)
			result["backwards"] = maxf(result["backwards"] as float, allowed - bend if bend > -150 else 0.0)
