@tool
## Turns a fit into nodes.
extends RefCounted

const Meshes := preload("meshes.gd")
## These keys of a part are not properties of its shape.
const OWN_KEYS: PackedStringArray = ["name", "type", "transform", "node", "bone", "body", "zone", "is_stretched"]


## Returns the names of the sections that are parts.
static func parts_of(fit: ConfigFile) -> PackedStringArray:
	return PackedStringArray(Array(fit.get_sections()).filter(func(section: String) -> bool: return section.is_valid_int()))


static func shape_node(fit: ConfigFile, part: String, frame: Transform3D) -> CollisionShape3D:
	var type: String = fit.get_value(part, "type")
	var shape: Shape3D = ClassDB.instantiate(type) if ClassDB.is_parent_class(type, "Shape3D") else BoxShape3D.new()
	for key in fit.get_section_keys(part):
		if key not in OWN_KEYS:
			shape.set(key, fit.get_value(part, key))
	var node := CollisionShape3D.new()
	node.name = fit.get_value(part, "name")
	node.transform = frame * (fit.get_value(part, "transform") as Transform3D)
	node.shape = shape
	return node


## Gives an imported scene its body. A root that is a body already takes the shapes itself. `scale` is that of the
## stored shapes, which are in the space of the root's parent.
static func add_to_model(root: Node, fit: ConfigFile, options: Dictionary, scale: float) -> void:
	var frame := (root as Node3D).transform.affine_inverse() if root is Node3D else Transform3D.IDENTITY
	var holder := root
	if root is not CollisionObject3D and options["body"] == "shapes":
		_add(root, root, Node.new(), "LendShapes").set_script(load("res://addons/hitlab/lend_shapes.gd"))
	elif root is not CollisionObject3D:
		holder = _add_body(root, options["body"] as String, frame)
		frame = Transform3D.IDENTITY
	for part in parts_of(fit):
		_add(root, holder, shape_node(fit, part, frame.scaled_local(Vector3.ONE * scale)))
	if holder is CollisionObject3D:
		(holder as CollisionObject3D).collision_layer = options["layers"]
	if holder is RigidBody3D and fit.has_section("mass"):
		_weigh(holder as RigidBody3D, fit, options["mass"] as float, frame.scaled_local(Vector3.ONE * scale))


## Gives each mesh a StaticBody3D as its child, which is where Godot looks for the shapes of a MeshLibrary's item.
static func add_to_items(root: Node, fit: ConfigFile, layers: int, scale: float) -> void:
	var bodies: Dictionary[Node, StaticBody3D] = {}
	for part in parts_of(fit):
		var item := root.get_node_or_null(fit.get_value(part, "node", "") as String)
		if not item:
			continue
		if not bodies.has(item):
			bodies[item] = _add(root, item, StaticBody3D.new(), "StaticBody3D")
			bodies[item].collision_layer = layers
			bodies[item].scale = Vector3.ONE / scale_of(root, item)
		_add(root, bodies[item], shape_node(fit, part, Transform3D.IDENTITY.scaled(Vector3.ONE * scale)))


## Shapes are fitted at their true size, below a body that undoes this scale.
static func scale_of(root: Node, item: Node) -> Vector3:
	return Meshes.transform_below(root.get_parent(), item).basis.get_scale().abs()


## Attaches a body for each hitbox to its bone. A ray reports the body, so that has the hitbox's name.
static func add_hitboxes(root: Node, fit: ConfigFile, options: Dictionary, scale: float) -> void:
	var attachments: Dictionary[String, Node] = {}
	for part in parts_of(fit):
		var bone: String = fit.get_value(part, "bone", "")
		if not attachments.has(bone):
			attachments[bone] = _attachment_for(root, bone)
		if not attachments[bone]:
			continue
		var shape := shape_node(fit, part, Transform3D.IDENTITY.scaled(Vector3.ONE * scale))
		var body := _add(root, attachments[bone], _hitbox_body(options["solid"] as bool), shape.name) as CollisionObject3D
		body.collision_layer = options["layers"]
		body.transform = shape.transform
		if fit.has_section_key(part, "zone"):
			body.set_meta("zone", fit.get_value(part, "zone"))
		shape.transform = Transform3D.IDENTITY
		_add(root, body, shape, "shape")
		var is_stretched: bool = fit.get_value(part, "is_stretched", false)
		if is_stretched or options["solid"]:
			shape.set_script(load("res://addons/hitlab/hitbox.gd"))
			shape.set("is_stretched", is_stretched)


## Adds a PhysicalBoneSimulator3D with its bodies to the skeleton that has their bones.
static func add_ragdoll(root: Node, fit: ConfigFile, layers: int, scale: float) -> void:
	var has_bones := func(skeleton: Skeleton3D) -> bool: return skeleton.find_bone(fit.get_value("body 0", "bone_name") as String) >= 0
	var skeletons := root.find_children("*", "Skeleton3D").filter(has_bones)
	if skeletons.is_empty():
		push_error("hitlab: no skeleton has the bone %s, so there is no ragdoll" % fit.get_value("body 0", "bone_name"))
		return
	var simulator := _add(root, skeletons[0] as Node, PhysicalBoneSimulator3D.new(), "Ragdoll")
	for section in fit.get_sections():
		if not section.begins_with("body "):
			continue
		var body := PhysicalBone3D.new()
		for key in fit.get_section_keys(section):
			body.set(key, fit.get_value(section, key))
		body.body_offset.origin *= scale
		body.collision_layer = layers
		body.collision_mask = layers | 1
		_add(root, simulator, body)
	for part in parts_of(fit):
		var shape := shape_node(fit, part, Transform3D.IDENTITY.scaled(Vector3.ONE * scale))
		_add(root, simulator.get_node(fit.get_value(part, "body") as String), shape)
	simulator.set_script(load("res://addons/hitlab/ragdoll.gd"))


static func _hitbox_body(is_solid: bool) -> CollisionObject3D:
	if is_solid:
		var body := AnimatableBody3D.new()
		body.sync_to_physics = false
		return body
	# A hitbox only needs to be detected. Monitoring others would cost time in every step.
	var area := Area3D.new()
	area.collision_mask = 0
	area.monitoring = false
	return area


static func _attachment_for(root: Node, bone: String) -> Node:
	for skeleton: Skeleton3D in root.find_children("*", "Skeleton3D"):
		if skeleton.find_bone(bone) >= 0:
			var attachment := BoneAttachment3D.new()
			attachment.bone_name = bone
			attachment.transform = skeleton.get_bone_global_rest(skeleton.find_bone(bone))
			return _add(root, skeleton, attachment, bone.validate_node_name() + "_hitboxes")
	return root.find_child(bone) if bone else root


static func _add_body(root: Node, kind: String, frame: Transform3D) -> Node3D:
	var type := "RigidBody3D" if kind == "moving" else "Area3D" if kind == "trigger" else "StaticBody3D"
	var carried := root.get_children()
	var body := _add(root, root, ClassDB.instantiate(type) as Node, type) as Node3D
	body.transform = frame
	if kind != "moving":
		return body
	# A moving body has to carry the meshes, at the scale that the root gave them.
	var model := MeshInstance3D.new() if root is MeshInstance3D else Node3D.new()
	model.transform = frame.affine_inverse()
	_add(root, body, model, "Model")
	if root is MeshInstance3D:
		model.set("mesh", root.get("mesh"))
		root.set("mesh", null)
	for child in carried:
		var owned := child.find_children("*") + [child]
		for node: Node in owned:
			node.owner = null
		child.reparent(model, false)
		for node: Node in owned:
			node.owner = root
	return body


## A `mass` of 0 stands for that of as much water.
static func _weigh(body: RigidBody3D, fit: ConfigFile, mass: float, frame: Transform3D) -> void:
	const DENSITY: float = 1000
	var size := frame.basis.get_scale().x
	body.mass = mass if mass > 0 else maxf(0.001, DENSITY * pow(size, 3) * (fit.get_value("mass", "volume") as float))
	body.center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM
	body.center_of_mass = frame * (fit.get_value("mass", "center") as Vector3)
	body.inertia = body.mass * size * size * (fit.get_value("mass", "inertia_of_one_kg") as Vector3)


static func _add(root: Node, parent: Node, node: Node, name: String = "") -> Node:
	if name:
		node.name = name
	parent.add_child(node, true)
	node.owner = root
	return node
