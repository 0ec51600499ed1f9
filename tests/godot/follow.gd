## Has a CharacterBody3D, moved as by the editor's template, follow each way of a JSON file through a scene.
##
## A way has a "path" and "jumps" as hitlab prints them, and may have a finding's "ray" or "move". For each, it says how
## far from the path's end the body arrived, whether the ray was free, and how far the move led sideways and down.
extends SceneTree

const SPEED := 5.0
const JUMP_VELOCITY := 4.5
const GRAVITY := 9.8
const MOVE_FRAMES := 120
## After so many frames without progress, a point is given up for the next.
const PATIENCE := 20
const FLAT := Vector3(1, 0, 1)

var ways: Array = []


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var scene: Node = load(arguments[0]).instantiate()
	for node: Node in scene.find_children("*", "", true, false) + [scene]:
		node.set_script(null)
		if node is CharacterBody3D:
			(node as CharacterBody3D).collision_layer = 0
		elif node is RigidBody3D:
			(node as RigidBody3D).freeze = true
		elif node is AnimationMixer:
			(node as AnimationMixer).active = false
	root.add_child(scene)
	ways = JSON.parse_string(FileAccess.get_file_as_string(arguments[1]))
	for way: Dictionary in ways:
		var body := CharacterBody3D.new()
		var shape := CollisionShape3D.new()
		shape.shape = CapsuleShape3D.new()
		shape.position.y = 1
		body.add_child(shape)
		body.collision_layer = 0
		body.collision_mask = int(arguments[2])
		body.position = _point(way["path"][0]) + Vector3.UP * 0.01
		root.add_child(body)
		way.merge({"body": body, "next": 1, "waited": 0, "nearest": INF, "moved": 0, "said": {}})


func _physics_process(delta: float) -> bool:
	var are_done := true
	for way: Dictionary in ways:
		if way["next"] < way["path"].size():
			_follow(way, delta)
		elif way["moved"] < MOVE_FRAMES:
			_show_fault(way, delta)
		else:
			continue
		are_done = false
	if are_done:
		for way: Dictionary in ways:
			print("said ", JSON.stringify(way["said"]))
	return are_done


func _follow(way: Dictionary, delta: float) -> void:
	var body: CharacterBody3D = way["body"]
	if way.has("jump"):
		_steer(body, _point(way["jump"]["toward"]), way["jump"]["speed"], false, delta)
		if body.is_on_floor() or body.velocity.y < -40:
			# It may have landed early, on an edge, and walks on to where the way does.
			way["next"] = int(way["jump"]["to"])
			way.erase("jump")
		return
	for jump: Dictionary in way["jumps"]:
		if jump["from"] == way["next"] - 1 and body.is_on_floor():
			way["jump"] = jump
			_steer(body, _point(jump["toward"]), jump["speed"], true, delta)
			return
	var goal := _point(way["path"][way["next"]])
	_steer(body, goal, SPEED, false, delta)
	var left := ((goal - body.position) * FLAT).length()
	way["waited"] = 0 if left < way["nearest"] - 0.001 or (body.velocity.y < -0.5 and body.velocity.y > -40) else way["waited"] + 1
	way["nearest"] = minf(left, way["nearest"])
	if (left < 0.03 and body.is_on_floor()) or way["waited"] > PATIENCE:
		way.merge({"next": way["next"] + 1, "waited": 0, "nearest": INF}, true)


func _show_fault(way: Dictionary, delta: float) -> void:
	var body: CharacterBody3D = way["body"]
	var said: Dictionary = way["said"]
	var end := _point(way["path"][-1])
	if way["moved"] == 0:
		said["off"] = body.position.distance_to(end)
		said["at"] = [body.position.x, body.position.y, body.position.z]
	if way.has("ray"):
		var query := PhysicsRayQueryParameters3D.create(_point(way["ray"]["from"]), _point(way["ray"]["to"]), body.collision_mask)
		said["is_free"] = body.get_world_3d().direct_space_state.intersect_ray(query).is_empty()
	if way.has("move"):
		_steer(body, _point(way["move"]["toward"]), SPEED, way["move"]["jumps"] and way["moved"] == 0, delta)
		said["sideways"] = ((body.position - end) * FLAT).length()
		said["down"] = end.y - body.position.y
	way["moved"] = way["moved"] + 1 if way.has("move") else MOVE_FRAMES


static func _steer(body: CharacterBody3D, goal: Vector3, speed: float, jumps: bool, delta: float) -> void:
	var rise := JUMP_VELOCITY if jumps else 0.0 if body.is_on_floor() else body.velocity.y - GRAVITY * delta
	body.velocity = ((goal - body.position) * FLAT / delta).limit_length(speed) + Vector3.UP * rise
	body.move_and_slide()


static func _point(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])
