# A throw from hitlab, for Godot 4. Attach this to a MeshInstance3D: it draws the arc as a ribbon while the game runs.
# Set start and start_velocity from your game, and read points and contacts.
# For a concave shape to stop it from both sides, turn on that shape's backface_collision.
extends MeshInstance3D

# Slower than this along the normal, it slides instead of bouncing.
const BOUNCE_SPEED = 0.5
# With more contacts than this in one step it is jammed, and waits for the next.
const MOST_CONTACTS = 100
# The engine's casts are less exact than this distance, so contacts are placed by their own planes.
const MARGIN = 0.002
# Jolt's defaults: the least speed of a bounce, the distance of a speculative contact and the slop, and the top spin.
const BALL_BOUNCE_SPEED = 1.0
const BALL_GAP = 0.02
const BALL_SPIN = 15 * PI

@export_group("Arc, in world space")
@export var start: Vector3 = Vector3(0, 1.5, 0)
@export var start_velocity: Vector3 = Vector3(0, 6, -8)
@export var gravity: Vector3 = Vector3(0, -9.81, 0)
@export var wind: Vector3 = Vector3(0, 0, 0)
@export var drag: float = 0
@export var step: float = 0.02
@export var max_points: int = 500
@export var stride: int = 1
@export var fuse: float = INF

@export_group("Landing and bounces")
@export var radius: float = 0.05
@export_flags_3d_physics var collision_layers: int = 4294967295
@export var bounces: int = 0
@export var bounciness: float = 0.4
@export var friction: float = 0.6

@export_group("Rigid ball")
## Follows a RigidBody3D with a SphereShape3D and continuous_cd. drag is then its linear damping.
@export var is_rigid_ball: bool = false
@export var start_spin: Vector3 = Vector3(0, 0, 0)
@export var spin_drag: float = 0
## Whether the project runs Jolt Physics, or else Godot Physics.
@export var has_jolt: bool = true

@export_group("Ribbon")
@export var ribbon_width: float = 0.12
@export var ribbon_up: Vector3 = Vector3(0, 1, 0)
@export var faces_camera: bool = false

## The centre after each step, and at each contact between two steps.
var points: Array[Vector3] = []
## Each bounce, and the contact that ends the flight, with its "point" and its "normal".
var contacts: Array[Dictionary] = []

var _center := Vector3.ZERO
var _velocity := Vector3.ZERO
var _spin := Vector3.ZERO
# Time, counted in steps.
var _clock := 0.0
var _bounces_left := 0
# The normals of the surfaces that it has slid into without moving on.
var _pressing: Array[Vector3] = []
var _sphere := SphereShape3D.new()
var _query := PhysicsShapeQueryParameters3D.new()
var _ribbon := ImmediateMesh.new()


func _ready() -> void:
	top_level = true
	global_transform = Transform3D.IDENTITY
	mesh = _ribbon
	if material_override == null:
		var plain := StandardMaterial3D.new()
		plain.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		plain.cull_mode = BaseMaterial3D.CULL_DISABLED
		plain.albedo_color = Color(1, 0.69, 0.23)
		material_override = plain


func _physics_process(_delta: float) -> void:
	simulate()
	_build_ribbon()


## Call it only from _physics_process(), where the physics space may be queried.
func simulate() -> void:
	_center = start
	_velocity = start_velocity
	_clock = 0.0
	_bounces_left = bounces
	_query.shape = _sphere
	_query.collision_mask = collision_layers
	points.clear()
	contacts.clear()
	points.append(start)
	var last_step := minf(max_points - 1, fuse / step)
	if is_rigid_ball:
		_fly_ball(last_step)
		return
	while _clock < last_step:
		if not _fly_stretch(minf((floorf(_clock / stride) + 1) * stride, last_step)):
			break


# A distance well above the rounding of floats at this place.
func _skin() -> float:
	return 1e-4 + 2e-6 * _center.length()


# Flies freely to the next point that the stride sweeps to. False once the flight is over.
func _fly_stretch(end: float) -> bool:
	var samples: Array[Vector3] = []
	var velocities: Array[Vector3] = []
	var move := Vector3.ZERO
	for i in range(ceili(end - _clock)):
		_velocity += gravity * step
		_velocity = wind + (_velocity - wind) * maxf(0, 1 - drag * step)
		move += _velocity * (step * minf(1, end - _clock - i))
		samples.append(_center + move)
		velocities.append(_velocity)
	var from := _center
	var from_clock := _clock
	var hit := _sweep(move, end)
	var passed := samples.size() if hit.is_empty() else maxi(0, ceili(_clock - from_clock) - 1)
	for i in range(passed):
		points.append(samples[i])
	if hit.is_empty():
		return true
	_velocity = velocities[passed]
	if not _finish_step(hit, minf(from_clock + passed + 1, end)):
		return false
	if _velocity.length() < 1e-9 and _center.distance_to(from) < _skin() and _clock - from_clock >= 1:
		return false
	points.append(_center)
	return true


# Goes on from a contact to the end of its step. False once the flight is over.
func _finish_step(hit: Dictionary, end: float) -> bool:
	_pressing.clear()
	for _count in range(MOST_CONTACTS):
		if not _respond(hit):
			return false
		hit = _sweep(_velocity * (step * (end - _clock)), end)
		if hit.is_empty():
			break
	_clock = end
	return true


func _size() -> float:
	return maxf(radius, 2 * MARGIN)


# The deepest contact of a slightly larger sphere there. Empty if there is none.
func _contact_at(place: Vector3) -> Dictionary:
	_sphere.radius = _size() + MARGIN
	_query.transform = Transform3D(Basis(), place)
	_query.motion = Vector3.ZERO
	return get_world_3d().direct_space_state.get_rest_info(_query)


# The share of the way after which a slightly smaller sphere is stopped. A cast does not see what it touches at its
# start, and this one never does.
func _cast(motion: Vector3) -> float:
	_sphere.radius = _size() - MARGIN
	_query.transform = Transform3D(Basis(), _center)
	_query.motion = motion
	var shares := get_world_3d().direct_space_state.cast_motion(_query)
	return 1.0 if shares.is_empty() else shares[1]


# Moves the sphere and the clock, up to `end` or to the first contact, which it returns.
func _sweep(move: Vector3, end: float) -> Dictionary:
	var hit := {}
	var share := _cast(move)
	# Each round goes back to where the sphere meets the plane of a contact. On a flat surface, the first is exact.
	for _round in range(4):
		var found := _contact_at(_center + move * share)
		if found.is_empty() or not _moves_into(move, found["normal"], 1e-4):
			break
		var normal: Vector3 = found["normal"]
		var gap := normal.dot(_center - found["point"]) - _size()
		var reached := 0.0 if gap < 0.1 * _skin() else gap / -move.dot(normal)
		if reached > 1:
			break
		hit = found
		share = reached
		if share == 0:
			_center -= normal * gap
			break
	_center += move * share
	_clock = end if hit.is_empty() else _clock + (end - _clock) * share
	if not hit.is_empty() and share > 0:
		_pressing.clear()
	return hit


# Changes the velocity at a contact. False if the flight ends there.
func _respond(hit: Dictionary) -> bool:
	var normal: Vector3 = hit["normal"]
	# With a stride, the chord can meet a surface that the arc is already leaving.
	if not _moves_into(_velocity, normal, 1e-5) and (stride == 1 or _bounces_left > 0):
		return true

	if _center.distance_to(points[-1]) > 0.1 * _skin():
		points.append(_center)
	var closing := -_velocity.dot(normal)
	var is_bounce := closing >= BOUNCE_SPEED
	if is_bounce or _bounces_left <= 0:
		contacts.append(hit)
	if _bounces_left <= 0:
		return false

	var rebound := bounciness * closing if is_bounce else 0.0
	var across := _velocity + normal * closing
	_velocity = normal * rebound
	if across.length() > 0:
		_velocity += across * maxf(0, 1 - friction * (closing + rebound) / across.length())
	if is_bounce:
		_bounces_left -= 1
	else:
		_keep_to_crease(normal)
	return true


# Between two surfaces it would slide off each into the other for ever. It follows the line where they meet.
func _keep_to_crease(normal: Vector3) -> void:
	for blocker in _pressing:
		if not _moves_into(_velocity, blocker, 1e-5):
			continue
		var crease := blocker.cross(normal).normalized()
		_velocity = crease * _velocity.dot(crease)
		for other in _pressing:
			if _moves_into(_velocity, other, 1e-3):
				_velocity = Vector3.ZERO
		break
	_pressing.append(normal)


func _moves_into(move: Vector3, normal: Vector3, angle: float) -> bool:
	return move.dot(normal) < -angle * move.length()


func _fly_ball(last_step: float) -> void:
	_spin = start_spin
	# It sleeps once no point of it has moved far in half a second.
	var drift := 0.0
	var still_since := 0.0
	while _clock < last_step - 1e-4 and (_clock - still_since) * step < 0.5 - 1e-6:
		var share := minf(1, last_step - _clock)
		var goes_on := _step_ball(share)
		points.append(_center)
		if not goes_on:
			return
		_clock += share
		drift += (_velocity.length() + _spin.length() * radius) * step
		if drift > (0.03 if has_jolt else 0.015):
			drift = 0
			still_since = _clock


# False once the flight is over.
func _step_ball(share: float) -> bool:
	var came := _velocity
	_velocity = wind + (_velocity - wind) * maxf(0, 1 - drag * step) + gravity * step
	_spin = (_spin * maxf(0, 1 - spin_drag * step)).limit_length(BALL_SPIN if has_jolt else INF)
	var near := _surfaces_at(_center)
	if not has_jolt:
		return _step_in_godot_physics(share, came, near)
	_aim_bounces(near, gravity * step)
	if not _collide(near):
		return false
	var move := _velocity * (step * share)
	var depth := minf(BALL_GAP, radius / 4)
	var stop := _stop_of(move, depth, near) if move.length() > 0.75 * radius else {}
	if not stop.is_empty():
		var normal: Vector3 = stop["normal"]
		var touch := maxf(0, normal.dot(_center - stop["point"]) - radius) / -normal.dot(move)
		var end := touch + depth / -normal.dot(move)
		stop["gap"] = 0.0
		_aim_bounces([stop], Vector3.ZERO)
		if end < 1 and not _collide([stop]):
			_center += move * touch
			return false
		move *= minf(end, 1)
	_center += move
	for surface in near:
		var normal: Vector3 = surface["normal"]
		var lifted := radius * (1 - cos(_spin.cross(normal).length() * step))
		_center += normal * (0.36 * maxf(0, radius - normal.dot(_center - surface["point"]) - lifted - BALL_GAP))
	return true


# Godot Physics has a contact only once the ball has sunk in, and slows a fast ball so that it just does.
func _step_in_godot_physics(share: float, came: Vector3, near: Array[Dictionary]) -> bool:
	var move := _velocity * step
	if move.length() > 0.6 * radius:
		var front := _center + move.normalized() * radius
		var ray := PhysicsRayQueryParameters3D.create(front - move / 10, front + move, collision_layers)
		if not near.is_empty():
			ray.exclude = [near[0]["rid"]]
		var hit := get_world_3d().direct_space_state.intersect_ray(ray)
		if not hit.is_empty():
			_velocity = move.normalized() * ((front.distance_to(hit["position"] as Vector3) + radius / 50) / step)
	for surface in near:
		var closing := -came.dot(surface["normal"] as Vector3)
		surface.merge({"least": closing * surface["bounce"], "is_bounce": closing > BOUNCE_SPEED, "arm": radius})
	if not _collide(near):
		return false
	var pushed := Vector3.ZERO
	for surface in near:
		var normal: Vector3 = surface["normal"]
		pushed += normal * maxf(0, 0.8 * (-0.01 - surface["gap"] as float) - pushed.dot(normal))
	_center += _velocity * (step * share) + pushed
	return true


# The surfaces near a ball there, the nearest first. Jolt leaves out the edges that lie in a nearer one.
func _surfaces_at(place: Vector3) -> Array[Dictionary]:
	_sphere.radius = radius + (BALL_GAP if has_jolt else 0.0)
	_query.transform = Transform3D(Basis(), place)
	_query.motion = Vector3.ZERO
	var space := get_world_3d().direct_space_state
	var pairs := space.collide_shape(_query)
	var found: Array[Dictionary] = []
	if pairs.is_empty():
		return found
	var deepest := space.get_rest_info(_query)
	var rid: RID = deepest.get("rid", RID())
	# A rough surface has a negative friction here, and an absorbent one a negative bounce.
	var own_friction: float = PhysicsServer3D.body_get_param(rid, PhysicsServer3D.BODY_PARAM_FRICTION) if rid.is_valid() else 1.0
	var own_bounce: float = PhysicsServer3D.body_get_param(rid, PhysicsServer3D.BODY_PARAM_BOUNCE) if rid.is_valid() else 0.0
	var touched: Array[Vector3] = []
	for i in range(1, pairs.size(), 2):
		touched.append(pairs[i])
	touched.sort_custom(func(a: Vector3, b: Vector3) -> bool: return place.distance_to(a) < place.distance_to(b))
	for point in touched:
		var is_new := true
		for nearer in found:
			var normal: Vector3 = nearer["normal"]
			is_new = is_new and (normal.dot(point - nearer["point"]) > MARGIN or not has_jolt)
		if is_new:
			found.append({"point": point, "normal": point.direction_to(place), "gap": point.distance_to(place) - radius,
					"rid": rid, "friction": absf(minf(friction, own_friction)), "bounce": clampf(bounciness + own_bounce, 0, 1)})
	return found


# The surface that a move would take the ball into by more than `depth`. Empty if there is none.
func _stop_of(move: Vector3, depth: float, near: Array[Dictionary]) -> Dictionary:
	# A cast does not see a body that it starts in, so the sphere is smaller by as much as the ball has sunk. A second,
	# smaller one gets past a surface that the ball only grazes.
	var sunk := 0.0 if near.is_empty() else maxf(0, MARGIN - near[0]["gap"] as float)
	for less: float in [sunk, maxf(sunk, depth)]:
		_sphere.radius = radius - less
		_query.transform = Transform3D(Basis(), _center)
		_query.motion = move
		var shares := get_world_3d().direct_space_state.cast_motion(_query)
		if shares.is_empty() or shares[1] >= 1:
			return {}
		for surface in _surfaces_at(_center + move * shares[1]):
			if -move.dot(surface["normal"] as Vector3) > depth and surface["gap"] < MARGIN:
				return surface
	return {}


# Sets the least speed that the ball must have along each normal. A bounce leaves out the speed that `fallen` has given.
func _aim_bounces(surfaces: Array[Dictionary], fallen: Vector3) -> void:
	for surface in surfaces:
		var normal: Vector3 = surface["normal"]
		var gap: float = surface["gap"]
		var allowed := maxf(gap, 0) / step
		var is_bounce: bool = surface["bounce"] > 0 and -_velocity.dot(normal) > maxf(BALL_BOUNCE_SPEED, allowed)
		var closing := -_velocity.dot(normal) - maxf(0, -fallen.dot(normal))
		surface.merge({"least": closing * surface["bounce"] if is_bounce else -allowed, "is_bounce": is_bounce, "arm": radius + gap / 2})


# Changes the velocity and the spin by the impulses of some surfaces. False if the flight ends there.
func _collide(surfaces: Array[Dictionary]) -> bool:
	for surface in surfaces:
		surface.merge({"push": 0.0, "drag": Vector3.ZERO})
	for _round in range(10 if surfaces.size() > 1 else 1):
		for surface in surfaces:
			_push(surface)
	_spin = _spin.limit_length(BALL_SPIN if has_jolt else INF)
	for surface in surfaces:
		if surface["push"] > 0 and (surface["is_bounce"] or _bounces_left <= 0):
			contacts.append(surface)
			_bounces_left -= 1
			if _bounces_left < 0:
				return false
	return true


func _push(surface: Dictionary) -> void:
	var normal: Vector3 = surface["normal"]
	var pushed: float = surface["push"]
	var dragged: Vector3 = surface["drag"]
	var push := maxf(0, pushed + surface["least"] as float - _velocity.dot(normal))
	_velocity += normal * (push - pushed)
	var arm := normal * -(surface["arm"] as float)
	var per_inertia := 2.5 / (radius * radius)
	var slip := (_velocity + _spin.cross(arm)).slide(normal)
	var impulse := (dragged - slip / (1 + arm.length_squared() * per_inertia)).limit_length(push * surface["friction"] as float)
	_velocity += impulse - dragged
	_spin += arm.cross(impulse - dragged) * per_inertia
	surface.merge({"push": push, "drag": impulse}, true)


# A unit vector across each segment. One that runs straight toward what it should face keeps its neighbour's.
func _find_sides() -> Array[Vector3]:
	var viewer := get_viewport().get_camera_3d()
	var sides: Array[Vector3] = []
	var last := Vector3.ZERO
	for i in range(1, points.size()):
		var facing := viewer.global_position - points[i] if faces_camera and viewer != null else ribbon_up
		var side := (points[i] - points[i - 1]).normalized().cross(facing.normalized())
		sides.append(side.normalized() if side.length() > 1e-5 else Vector3.ZERO)
		if last == Vector3.ZERO:
			last = sides[-1]
	if last == Vector3.ZERO:
		last = Vector3.RIGHT
	for i in range(sides.size()):
		if sides[i] != Vector3.ZERO:
			last = -sides[i] if sides[i].dot(last) < 0 else sides[i]
		sides[i] = last
	return sides


# Two vertices for each point. u runs across, and v from 0 to 1 by length.
func _build_ribbon() -> void:
	_ribbon.clear_surfaces()
	if points.size() < 2:
		return
	var sides := _find_sides()
	var total := 1e-30
	var length := 0.0
	for i in range(1, points.size()):
		total += points[i].distance_to(points[i - 1])
	_ribbon.surface_begin(Mesh.PRIMITIVE_TRIANGLE_STRIP)
	for i in range(points.size()):
		var before := maxi(i - 1, 0)
		var half := (sides[before] + sides[mini(i, sides.size() - 1)]).normalized() * (ribbon_width / 2)
		length += points[i].distance_to(points[before])
		for u in range(2):
			_ribbon.surface_set_uv(Vector2(u, length / total))
			_ribbon.surface_add_vertex(points[i] + half * (2 * u - 1))
	_ribbon.surface_end()
