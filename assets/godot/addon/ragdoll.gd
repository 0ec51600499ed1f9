## A ragdoll from hitlab. Call physical_bones_start_simulation() to let it fall, and physical_bones_stop_simulation() to
## give it back to its animation.
##
## Godot makes each joint once, in the rest pose. A clip also moves the bones between two bodies, and turns a knee off its
## axis, so such a joint would start with a jerk. This script makes the joints anew in the pose that the fall starts from,
## holds them together through a hard landing, and brings the body to rest.
extends PhysicalBoneSimulator3D

const HINGE_LIMITS: PackedStringArray = ["angular_limit_lower", "angular_limit_upper"]
const CONE_LIMITS: PackedStringArray = ["swing_span", "twist_span"]
## Godot Physics corrects a cone by the square of its excess, and with its default of 0.3 it can throw a limb away.
const CONE_BIAS: float = 0.1

## How much the limbs resist turning, as flesh does.
@export var limb_damping: float = 4.0
## The farthest that a joint may come apart, in metres.
@export var max_stretch: float = 0.008
## After it has been slow for this many seconds, it is put to sleep.
@export var settle_seconds: float = 1.4

var _bodies: Array[PhysicalBone3D] = []
var _joints: Dictionary[PhysicalBone3D, Joint] = {}
## For each bone that has no body above it: the body that it follows, and its place on that.
var _followers: Dictionary[int, Array] = {}
## From the first body to the farthest, which is about 1 m for a human.
var _size: float = 0
var _last_position: Vector3
var _last_velocity: Vector3
var _steady_velocity: Vector3
var _is_falling: bool = false
var _is_asleep: bool = false
var _awake_seconds: float = 0
var _slow_seconds: float = 0
var _projected_at: int = -1
## What it sleeps on, by instance id, and where that was when it fell asleep.
var _supports: Dictionary[int, Transform3D] = {}
## Each body's place on the skeleton and its velocities, while a falling ragdoll is outside the tree.
var _suspended: Dictionary[PhysicalBone3D, Array] = {}


class Joint:
	var parent: PhysicalBone3D
	var is_hinge: bool
	## In degrees: the lower and the upper limit of a hinge, or the swing and the twist of a cone.
	var limits_in_scene: Vector2
	var limits: Vector2
	var on_parent: Transform3D
	var on_body: Transform3D
	## It is set where the skeleton hangs the bone elsewhere, so that Godot cannot make the joint.
	var own: RID


func _ready() -> void:
	_bodies.assign(find_children("*", "PhysicalBone3D", false, false))
	for body in _bodies:
		_take_scale(body)
		_size = maxf(_size, _rest_of(body).origin.distance_to(_rest_of(_bodies[0]).origin))
		var parent := get_node_or_null(body.get_meta("joined_to", "") as String) as PhysicalBone3D
		if parent:
			_joints[body] = _joint_of(body, parent)
	var above := get_parent()
	while above:
		if above is PhysicsBody3D:
			for body in _bodies:
				body.add_collision_exception_with(above)
				(above as PhysicsBody3D).add_collision_exception_with(body)
		above = above.get_parent()
	_last_position = global_position
	modification_processed.connect(_move_followers)


func _enter_tree() -> void:
	_resume.call_deferred()


func _exit_tree() -> void:
	for body in _bodies:
		if _is_falling and is_instance_valid(body):
			var place: Transform3D = PhysicsServer3D.body_get_state(body.get_rid(), PhysicsServer3D.BODY_STATE_TRANSFORM)
			_suspended[body] = [global_transform.affine_inverse() * place, body.linear_velocity, body.angular_velocity]
	_stop()


## Godot puts the bodies back onto the animation when they enter the tree, as when a corpse gets another parent.
func _resume() -> void:
	if not is_inside_tree():
		return
	if is_simulating_physics() and not _suspended.is_empty():
		for body in _suspended:
			body.global_transform = (global_transform * (_suspended[body][0] as Transform3D)).orthonormalized()
			body.linear_velocity = _suspended[body][1]
			body.angular_velocity = _suspended[body][2]
		_steady_velocity = Vector3.ZERO
		_start()
	_suspended.clear()


func _physics_process(delta: float) -> void:
	# This runs after every other node has had its chance to start the fall, and before the step.
	_follow_simulation.call_deferred(delta)


func _follow_simulation(delta: float) -> void:
	if is_inside_tree() and is_simulating_physics():
		if not _is_falling:
			_start()
		_settle(delta)
		return
	if _is_falling:
		_stop()
	if is_inside_tree() and not _bodies.is_empty():
		_follow_character(delta)


## A kinematic body would keep the speed of its last move, even of a jump to another clip. So the bodies are static while
## they are animated, and the fall takes over only the steady movement of the whole character.
func _follow_character(delta: float) -> void:
	if PhysicsServer3D.body_get_mode(_bodies[0].get_rid()) == PhysicsServer3D.BODY_MODE_KINEMATIC:
		for body in _bodies:
			PhysicsServer3D.body_set_mode(body.get_rid(), PhysicsServer3D.BODY_MODE_STATIC)
	var velocity := (global_position - _last_position) / delta
	_steady_velocity = velocity if velocity.distance_to(_last_velocity) < 0.5 * velocity.length() else Vector3.ZERO
	_last_position = global_position
	_last_velocity = velocity


func _start() -> void:
	_is_falling = true
	_is_asleep = false
	_awake_seconds = 0
	_slow_seconds = 0
	for body in _bodies:
		PhysicsServer3D.body_set_state(body.get_rid(), PhysicsServer3D.BODY_STATE_TRANSFORM, body.global_transform)
	for body in _bodies:
		_ignore_overlaps(body)
		# A thin limb has almost no inertia about its axis, and a solver would spin it.
		var radius := maxf(body.joint_offset.origin.length() if _joints.has(body) else 0.0, 0.2 * _size)
		PhysicsServer3D.body_set_param(body.get_rid(), PhysicsServer3D.BODY_PARAM_INERTIA, Vector3.ONE * body.mass * radius * radius)
		PhysicsServer3D.body_set_max_contacts_reported(body.get_rid(), 4)
		PhysicsServer3D.body_set_force_integration_callback(body.get_rid(), _project)
		if _joints.has(body):
			_relax(body, _joints[body])
			_join(body, _joints[body])
		body.apply_central_impulse(_steady_velocity * body.mass)
	_note_followers()


func _stop() -> void:
	_is_falling = false
	_followers.clear()
	for joint: Joint in _joints.values():
		if joint.own.is_valid():
			PhysicsServer3D.free_rid(joint.own)
			joint.own = RID()


func _rest_of(body: PhysicalBone3D) -> Transform3D:
	return get_skeleton().global_transform * get_skeleton().get_bone_global_rest(body.get_bone_id()) * body.body_offset


## Godot takes the scale off a physical bone, so the size of a scaled character has to go into the shapes.
func _take_scale(body: PhysicalBone3D) -> void:
	var size := pow(absf(_rest_of(body).basis.determinant()), 1.0 / 3.0)
	if absf(size - 1) < 0.001 or size == 0:
		return
	body.body_offset = body.body_offset.scaled_local(Vector3.ONE / size)
	for shape: CollisionShape3D in body.find_children("*", "CollisionShape3D", false, false):
		shape.transform = shape.transform.scaled(Vector3.ONE * size)


static func _joint_of(body: PhysicalBone3D, parent: PhysicalBone3D) -> Joint:
	var joint := Joint.new()
	joint.parent = parent
	joint.is_hinge = body.joint_type == PhysicalBone3D.JOINT_TYPE_HINGE or body.has_meta(HINGE_LIMITS[0])
	for index in 2:
		var limit := (HINGE_LIMITS if joint.is_hinge else CONE_LIMITS)[index]
		var value: Variant = body.get_meta(limit) if body.has_meta(limit) else body.get("joint_constraints/" + limit)
		joint.limits_in_scene[index] = value if value != null else 0.0
	return joint


## Bodies that start inside each other would be thrown apart.
func _ignore_overlaps(body: PhysicalBone3D) -> void:
	var earlier := _bodies.slice(0, _bodies.find(body))
	var overlapping: Array[Object] = []
	var query := PhysicsShapeQueryParameters3D.new()
	query.collision_mask = body.collision_layer
	for shape: CollisionShape3D in body.find_children("*", "CollisionShape3D", false, false):
		query.shape = shape.shape
		query.transform = shape.global_transform
		for hit in get_world_3d().direct_space_state.intersect_shape(query, 256):
			overlapping.append(hit["collider"])
	for other: PhysicalBone3D in earlier:
		body.remove_collision_exception_with(other)
		if other in overlapping or other.name in body.get_meta("ignores", PackedStringArray()):
			body.add_collision_exception_with(other)


## Makes a joint hold in this pose: its limits widen if they must, and a hinge keeps what it is turned off its axis.
static func _relax(body: PhysicalBone3D, joint: Joint) -> void:
	var axes := (joint.parent.global_basis * (body.get_meta("joint_axes", Basis.IDENTITY) as Basis)).orthonormalized()
	var turn := axes.inverse() * body.global_basis
	joint.on_body = Transform3D(Basis.IDENTITY, body.joint_offset.origin)
	if joint.is_hinge:
		var angle := atan2(turn.x.y, turn.x.x)
		axes *= Basis(Vector3.BACK, angle)
		joint.on_body.basis = (body.global_basis.inverse() * axes).orthonormalized()
		joint.limits = Vector2(minf(joint.limits_in_scene.x + rad_to_deg(angle), 0), maxf(joint.limits_in_scene.y + rad_to_deg(angle), 0))
	else:
		# Godot Physics takes a swing for the length of its two components, which is more than its angle.
		var swing := Vector2(atan2(turn.x.y, turn.x.x), atan2(turn.x.z, turn.x.x)).length()
		var twist := absf(wrapf(2 * atan2(turn.get_rotation_quaternion().x, turn.get_rotation_quaternion().w), -PI, PI))
		joint.limits = joint.limits_in_scene.max(Vector2(rad_to_deg(swing) + 5, rad_to_deg(twist) + 5)).minf(180)
	joint.on_parent = joint.parent.global_transform.affine_inverse() * Transform3D(axes, body.global_transform * joint.on_body.origin)


func _join(body: PhysicalBone3D, joint: Joint) -> void:
	var bone := body.get_bone_id()
	while bone >= 0 and bone != joint.parent.get_bone_id():
		bone = get_skeleton().get_bone_parent(bone)
	var type := body.joint_type
	if bone < 0 or type == PhysicalBone3D.JOINT_TYPE_NONE:
		_make_own_joint(body, joint)
		return
	# Godot makes the joint when its type is set, with both frames in one place. So the parent is moved there for a moment.
	var parents_place := joint.parent.global_transform
	body.joint_offset = joint.on_body
	joint.parent.global_transform = body.global_transform * joint.on_body * joint.on_parent.affine_inverse()
	body.joint_type = PhysicalBone3D.JOINT_TYPE_NONE
	body.joint_type = type
	joint.parent.global_transform = parents_place
	for index in 2:
		body.set("joint_constraints/" + (HINGE_LIMITS if joint.is_hinge else CONE_LIMITS)[index], joint.limits[index])
	if joint.is_hinge:
		body.set("joint_constraints/angular_limit_enabled", true)
	elif _has_bias():
		body.set("joint_constraints/bias", CONE_BIAS)


func _make_own_joint(body: PhysicalBone3D, joint: Joint) -> void:
	joint.own = PhysicsServer3D.joint_create()
	if joint.is_hinge:
		PhysicsServer3D.joint_make_hinge(joint.own, joint.parent.get_rid(), joint.on_parent, body.get_rid(), joint.on_body)
		PhysicsServer3D.hinge_joint_set_flag(joint.own, PhysicsServer3D.HINGE_JOINT_FLAG_USE_LIMIT, true)
		PhysicsServer3D.hinge_joint_set_param(joint.own, PhysicsServer3D.HINGE_JOINT_LIMIT_LOWER, deg_to_rad(joint.limits.x))
		PhysicsServer3D.hinge_joint_set_param(joint.own, PhysicsServer3D.HINGE_JOINT_LIMIT_UPPER, deg_to_rad(joint.limits.y))
		return
	PhysicsServer3D.joint_make_cone_twist(joint.own, joint.parent.get_rid(), joint.on_parent, body.get_rid(), joint.on_body)
	PhysicsServer3D.cone_twist_joint_set_param(joint.own, PhysicsServer3D.CONE_TWIST_JOINT_SWING_SPAN, deg_to_rad(joint.limits.x))
	PhysicsServer3D.cone_twist_joint_set_param(joint.own, PhysicsServer3D.CONE_TWIST_JOINT_TWIST_SPAN, deg_to_rad(joint.limits.y))
	if _has_bias():
		PhysicsServer3D.cone_twist_joint_set_param(joint.own, PhysicsServer3D.CONE_TWIST_JOINT_BIAS, CONE_BIAS)


## Jolt has none, and warns of one that is set.
func _has_bias() -> bool:
	return get_world_3d().direct_space_state.get_class().begins_with("Godot")


## Engines let a ragdoll creep and tremble for long. So the damping grows while it is slow, and then it is put to sleep.
func _settle(delta: float) -> void:
	var energy := 0.0
	var mass := 0.0
	_is_asleep = true
	for body in _bodies:
		energy += body.mass * body.linear_velocity.length_squared()
		mass += body.mass
		if body.is_simulating_physics() and not PhysicsServer3D.body_get_state(body.get_rid(), PhysicsServer3D.BODY_STATE_SLEEPING):
			_is_asleep = false
	if _is_asleep or not _bodies[0].is_simulating_physics():
		_awake_seconds = 0
		_slow_seconds = 0
		if _has_lost_support():
			_supports.clear()
			_set_sleeping(false)
		return
	_awake_seconds += delta
	# A round body rolls to and fro long after it has landed, so more and more counts as slow.
	var slow_speed := 0.5 * clampf(_awake_seconds / 1.5, 1, 2)
	var is_slow := not _note_supports() and energy / mass < slow_speed * slow_speed * _size
	_slow_seconds = _slow_seconds + delta if is_slow else maxf(0, _slow_seconds - 4 * delta)
	var growth := maxf(0, _slow_seconds / settle_seconds - 0.3)
	_is_asleep = _slow_seconds > settle_seconds
	for body in _bodies:
		body.angular_damp = limb_damping + 15 * growth
		body.linear_damp = 4 * growth
	if _is_asleep:
		_set_sleeping(true)


func _set_sleeping(sleeps: bool) -> void:
	for body in _bodies:
		body.linear_velocity = Vector3.ZERO
		body.angular_velocity = Vector3.ZERO
	for body in _bodies:
		PhysicsServer3D.body_set_state(body.get_rid(), PhysicsServer3D.BODY_STATE_SLEEPING, sleeps)


## Returns whether something that it lies on moves, as a lift does. Another ragdoll does not count.
func _note_supports() -> bool:
	var is_carried := false
	_supports.clear()
	for body in _bodies:
		var state := PhysicsServer3D.body_get_direct_state(body.get_rid())
		for contact in state.get_contact_count():
			var other := state.get_contact_collider_object(contact) as Node3D
			if other and other.is_inside_tree() and other.get_parent() != self:
				_supports[other.get_instance_id()] = other.global_transform
				is_carried = is_carried or other is not PhysicalBone3D and state.get_contact_collider_velocity_at_position(contact).length() > 0.02
	return is_carried


func _has_lost_support() -> bool:
	for id in _supports:
		var support := instance_from_id(id) as Node3D
		if not support or not support.is_inside_tree():
			return true
		var was := _supports[id]
		if support.global_position.distance_to(was.origin) > 0.01 or support is not PhysicalBone3D and not support.global_basis.is_equal_approx(was.basis):
			return true
	return false


## A hard landing pulls joints apart, and bends a knee past its limit. This puts them back after each step, as projection
## does in PhysX. The centre of mass stays, unless that would push a body into what it touches.
func _project(_state: PhysicsDirectBodyState3D) -> void:
	if _projected_at == Engine.get_physics_frames() or not _is_falling or _is_asleep:
		return
	_projected_at = Engine.get_physics_frames()
	var places: Dictionary[PhysicalBone3D, Transform3D] = {}
	var moves: Dictionary[PhysicalBone3D, Vector3] = {}
	var shift := Vector3.ZERO
	var mass := 0.0
	for body in _bodies:
		var place: Transform3D = PhysicsServer3D.body_get_state(body.get_rid(), PhysicsServer3D.BODY_STATE_TRANSFORM)
		var is_held := _joints.has(body) and places.has(_joints[body].parent) and body.is_simulating_physics()
		places[body] = _held(place, places[_joints[body].parent], _joints[body]) if is_held else place
		mass += body.mass
		if not places[body].is_equal_approx(place):
			moves[body] = places[body].origin - place.origin
			shift -= moves[body] * body.mass
	if moves.is_empty():
		return
	shift = _clear_of_contacts(shift / mass, moves) if _bodies[0].is_simulating_physics() else Vector3.ZERO
	for body in _bodies:
		if body.is_simulating_physics():
			PhysicsServer3D.body_set_state(body.get_rid(), PhysicsServer3D.BODY_STATE_TRANSFORM, places[body].translated(shift).orthonormalized())


func _held(place: Transform3D, parents_place: Transform3D, joint: Joint) -> Transform3D:
	var on_parent := parents_place * joint.on_parent
	var on_body := place * joint.on_body
	if joint.is_hinge:
		var axis := on_parent.basis.z.normalized()
		var angle := -rad_to_deg(on_parent.basis.x.signed_angle_to(on_body.basis.x.slide(axis), axis))
		var off_middle := wrapf(angle - (joint.limits.x + joint.limits.y) / 2, -180, 180)
		var reach := (joint.limits.y - joint.limits.x) / 2 + 1
		on_body.basis = on_body.basis.rotated(axis, deg_to_rad(off_middle - clampf(off_middle, -reach, reach)))
	on_body.origin = on_parent.origin + (on_body.origin - on_parent.origin).limit_length(max_stretch)
	return on_body * joint.on_body.affine_inverse()


func _clear_of_contacts(shift: Vector3, moves: Dictionary[PhysicalBone3D, Vector3]) -> Vector3:
	for body in _bodies:
		var state := PhysicsServer3D.body_get_direct_state(body.get_rid())
		for contact in state.get_contact_count():
			var other := state.get_contact_collider_object(contact) as Node
			if not other or other.get_parent() != self:
				var normal := state.get_contact_local_normal(contact)
				shift += normal * maxf(0, -normal.dot(shift + (moves.get(body, Vector3.ZERO) as Vector3)))
	return shift


func _note_followers() -> void:
	var skeleton := get_skeleton()
	if not _bodies.any(func(body: PhysicalBone3D) -> bool: return body.has_meta("followers")):
		return
	for body: PhysicalBone3D in _bodies.filter(func(each: PhysicalBone3D) -> bool: return each.is_simulating_physics()):
		# Moving a bone moves those below it, so the body's own bone is set again too.
		_followers[body.get_bone_id()] = [body, body.body_offset.affine_inverse()]
		var into_body := (skeleton.get_bone_global_pose(body.get_bone_id()) * body.body_offset).affine_inverse()
		for bone_name: String in body.get_meta("followers", PackedStringArray()):
			var bone := skeleton.find_bone(bone_name)
			if bone >= 0:
				_followers[bone] = [body, into_body * skeleton.get_bone_global_pose(bone)]
	# A bone comes after its parent.
	_followers.sort()


func _move_followers() -> void:
	for bone in _followers:
		var place := (_followers[bone][0] as PhysicalBone3D).global_transform * (_followers[bone][1] as Transform3D)
		get_skeleton().set_bone_global_pose(bone, get_skeleton().global_transform.affine_inverse() * place)
