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

@export_group("Ribbon")
@export var ribbon_width: float = 0.12
@export var ribbon_up: Vector3 = Vector3(0, 1, 0)
@export var faces_camera: bool = false

## The centre after each step, and at each contact between two steps.
var points: Array[Vector3] = []
## Each bounce, and the contact that ends the flight, as get_rest_info() gives them.
var contacts: Array[Dictionary] = []

var _center := Vector3.ZERO
var _velocity := Vector3.ZERO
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
