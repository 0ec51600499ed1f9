## Describes a scene that is in the tree: its nodes, with their shapes, meshes and materials.
##
## Arrays go into `bytes`, and are referred to as [offset, size]. Transforms go into one such array, and are referred to
## by index. Shapes, meshes and materials are listed once.
extends RefCounted

const Mirror := preload("mirror.gd")
const Meshes := preload("res://addons/hitlab/meshes.gd")
## Grass and the like have far more instances than this, and are left out.
const MAX_INSTANCES: int = 20000

var bytes: PackedByteArray = []

var _mirror: Mirror
var _import_folder: String
var _nodes: Array[Dictionary] = []
var _places: PackedVector3Array = []
var _lists: Dictionary[String, Array] = {"shapes": [], "meshes": [], "materials": []}
var _indices: Dictionary[Resource, int] = {}
var _warnings: Array[String] = []
var _error: String = ""
var _scene: Node


func _init(mirror: Mirror, import_folder: String) -> void:
	_mirror = mirror
	_import_folder = import_folder


func of(scene: Node) -> Dictionary:
	_scene = scene
	_add(scene, -1)
	var answer := {"nodes": _nodes, "places": _stored(_places.to_byte_array()), "warnings": Array(_warnings)}
	answer.merge(_lists)
	if _error:
		answer["error"] = _error
	return answer


func _add(node: Node, parent: int) -> void:
	_require(node)
	var is_leaf := node.get_child_count() == 0
	var is_other_world := node is Viewport and (node as Viewport).find_world_3d() != _scene.get_tree().root.world_3d
	if is_leaf and (node is CollisionShape3D or node is not Node3D) or is_other_world:
		return
	var entry := {"name": node.name, "parent": parent}
	if node.scene_file_path and parent >= 0:
		entry["instance"] = node.scene_file_path
	if node is Node3D:
		_describe(node as Node3D, entry)
	_nodes.append(entry)
	var index := _nodes.size() - 1
	var names: PackedStringArray = []
	for child in node.get_children():
		names.append(child.name)
		_add(child, index)
	if not is_leaf:
		entry["children"] = names


func _describe(node: Node3D, entry: Dictionary) -> void:
	var is_global := node.get_parent_node_3d() == null or node.is_scale_disabled()
	entry["global" if is_global else "place"] = _place(node.global_transform if is_global else node.transform)
	if node is CollisionObject3D:
		_describe_body(node as CollisionObject3D, entry)
	elif node is MeshInstance3D:
		_describe_mesh(node as MeshInstance3D, entry)
	elif node is GridMap:
		_describe_grid(node as GridMap, entry)
	elif node is CSGShape3D:
		_describe_csg(node as CSGShape3D, entry)
	elif node is MultiMeshInstance3D:
		_describe_instances(node as MultiMeshInstance3D, entry)
	elif node is Camera3D:
		entry["is_camera"] = true


## Without this scene, shape or library, hits would be wrong.
func _require(object: Object) -> void:
	if not _error:
		_error = Mirror.problem_of(object)


func _describe_body(body: CollisionObject3D, entry: Dictionary) -> void:
	var is_removed := not body.can_process() and body.disable_mode == CollisionObject3D.DISABLE_MODE_REMOVE
	var rigid := body as RigidBody3D
	entry["body"] = "area" if body is Area3D else "rigid" if rigid and not rigid.freeze else "static"
	entry["layers"] = 0 if is_removed else body.collision_layer
	if rigid:
		entry["mass"] = rigid.mass
	if body is CharacterBody3D:
		entry.merge({"body": "character", "mask": body.collision_mask, "groups": body.get_groups(),
				"slope": rad_to_deg((body as CharacterBody3D).floor_max_angle)}, true)
	_describe_surface(body.get("physics_material_override") as PhysicsMaterial, entry)
	var shapes: Array[Dictionary] = []
	for id in body.get_shape_owners():
		var holder := body.shape_owner_get_owner(id) as Node
		for index in 0 if body.is_shape_owner_disabled(id) else body.shape_owner_get_shape_count(id):
			shapes.append({"shape": _shape(body.shape_owner_get_shape(id, index)), "node": body.get_path_to(holder),
					"first": _place(body.shape_owner_get_transform(id)), "is_polygon": holder is CollisionPolygon3D})
	entry["shapes"] = shapes


static func _describe_surface(material: PhysicsMaterial, entry: Dictionary) -> void:
	if material:
		entry.merge({"friction": material.friction, "rough": material.rough, "bounce": -material.bounce if material.absorbent else material.bounce})


func _describe_mesh(node: MeshInstance3D, entry: Dictionary) -> void:
	if not node.mesh or not _is_drawn(node):
		return
	var materials: Array[int] = []
	for surface in node.mesh.get_surface_count():
		materials.append(_material(node.get_active_material(surface)))
	entry["draws"] = [{"mesh": _mesh(node.mesh), "materials": materials, "first": _place(Meshes.skin_transform(node))}]
	var skeleton := Meshes.skeleton_of(node)
	if skeleton:
		var binds: Array[Dictionary] = []
		for bind in node.skin.get_bind_count():
			var bone := skeleton.get_bone_name(Meshes.bone_of(node, bind))
			binds.append({"bone": bone, "place": _place(node.skin.get_bind_pose(bind))})
		entry.merge({"skeleton": _scene.get_path_to(skeleton), "binds": binds})


func _describe_grid(grid: GridMap, entry: Dictionary) -> void:
	var library := grid.mesh_library
	_require(library)
	var shapes: Array[Dictionary] = []
	var draws: Array[Dictionary] = []
	for item in library.get_item_list() if library else PackedInt32Array():
		var cells: Array[Transform3D] = []
		for cell in grid.get_used_cells_by_item(item):
			cells.append(Transform3D(grid.get_cell_item_basis(cell).scaled(Vector3.ONE * grid.cell_scale), grid.map_to_local(cell)))
		if cells.is_empty():
			continue
		var pairs := library.get_item_shapes(item)
		for at in range(0, pairs.size(), 2):
			if pairs[at] is Shape3D:
				shapes.append(_repeated(cells, pairs[at + 1] as Transform3D).merged(
						{"shape": _shape(pairs[at] as Shape3D), "node": library.get_item_name(item)}))
		if library.get_item_mesh(item) and grid.is_visible_in_tree():
			draws.append(_repeated(cells, library.get_item_mesh_transform(item)).merged(_draw(library.get_item_mesh(item), null)))
	entry.merge({"body": "grid", "layers": grid.collision_layer, "shapes": shapes, "draws": draws})
	_describe_surface(grid.physics_material, entry)


func _describe_csg(node: CSGShape3D, entry: Dictionary) -> void:
	if node is CSGMesh3D:
		_require((node as CSGMesh3D).mesh)
	var baked := node.get_meshes()
	if not node.is_root_shape() or baked.is_empty():
		return
	var here := {"first": _place(Transform3D.IDENTITY)}
	if _is_drawn(node):
		entry["draws"] = [here.merged(_draw(baked[1] as Mesh, node.material_override))]
	if node.use_collision:
		var shape := {"shape": _shape(node.bake_collision_shape()), "node": ""}
		entry.merge({"body": "csg", "layers": node.collision_layer, "shapes": [here.merged(shape)]})


func _describe_instances(node: MultiMeshInstance3D, entry: Dictionary) -> void:
	var many := node.multimesh
	if not many or not many.mesh or many.transform_format != MultiMesh.TRANSFORM_3D or not _is_drawn(node):
		return
	if many.instance_count > MAX_INSTANCES:
		_warnings.append("%s is not drawn, as it has more than %d instances" % [_scene.get_path_to(node), MAX_INSTANCES])
		return
	# Without a renderer only the buffer has the transforms. It holds them by rows.
	var b := many.buffer
	var instances: Array[Transform3D] = []
	for i in range(0, b.size(), 12 + (4 if many.use_colors else 0) + (4 if many.use_custom_data else 0)):
		instances.append(Transform3D(Vector3(b[i], b[i + 4], b[i + 8]), Vector3(b[i + 1], b[i + 5], b[i + 9]),
				Vector3(b[i + 2], b[i + 6], b[i + 10]), Vector3(b[i + 3], b[i + 7], b[i + 11])))
	if many.visible_instance_count >= 0:
		instances = instances.slice(0, many.visible_instance_count)
	entry["draws"] = [_repeated(instances, Transform3D.IDENTITY).merged(_draw(many.mesh, node.material_override))]


## A detail level for the distance is left out.
static func _is_drawn(node: GeometryInstance3D) -> bool:
	return node.is_visible_in_tree() and node.visibility_range_begin == 0 and node.layers != 0 \
			and node.cast_shadow != GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY


func _draw(mesh: Mesh, override: Material) -> Dictionary:
	var materials: Array[int] = []
	for surface in mesh.get_surface_count():
		materials.append(_material(override if override else mesh.surface_get_material(surface)))
	return {"mesh": _mesh(mesh), "materials": materials}


func _repeated(places: Array[Transform3D], inner: Transform3D) -> Dictionary:
	var first := _places.size() >> 2
	for place in places:
		_place(place * inner)
	return {"first": first, "count": places.size()}


func _place(place: Transform3D) -> int:
	_places.append_array([place.basis.x, place.basis.y, place.basis.z, place.origin])
	return (_places.size() >> 2) - 1


func _stored(array: PackedByteArray) -> Array[int]:
	bytes.append_array(array)
	return [bytes.size() - array.size(), array.size()]


func _listed(list: String, resource: Resource, entry: Variant) -> int:
	_indices[resource] = _lists[list].size()
	_lists[list].append(entry)
	return _indices[resource]


func _shape(shape: Shape3D) -> int:
	if _indices.has(shape):
		return _indices[shape]
	_require(shape)
	var entry := {"type": shape.get_class()}
	if shape is BoxShape3D:
		var size := (shape as BoxShape3D).size
		entry["size"] = [size.x, size.y, size.z]
	elif shape is ConvexPolygonShape3D:
		entry["points"] = _stored((shape as ConvexPolygonShape3D).points.to_byte_array())
	elif shape is ConcavePolygonShape3D:
		var mesh := shape as ConcavePolygonShape3D
		entry.merge({"points": _stored(mesh.get_faces().to_byte_array()), "has_backs": mesh.backface_collision})
	elif shape is HeightMapShape3D:
		var map := shape as HeightMapShape3D
		entry.merge({"heights": _stored(map.map_data.to_byte_array()), "width": map.map_width})
	elif shape is WorldBoundaryShape3D:
		var plane := (shape as WorldBoundaryShape3D).plane.normalized()
		entry.merge({"normal": [plane.x, plane.y, plane.z], "distance": plane.d})
	else:
		entry.merge({"radius": shape.get("radius"), "height": shape.get("height")})
	return _listed("shapes", shape, entry)


## A surface of lines or points is listed without any array.
func _mesh(mesh: Mesh) -> int:
	if _indices.has(mesh):
		return _indices[mesh]
	var surfaces: Array[Dictionary] = []
	for surface in mesh.get_surface_count():
		var arrays := Meshes.triangle_arrays(mesh, surface)
		var entry := {}
		if not arrays.is_empty():
			entry["points"] = _stored((arrays[Mesh.ARRAY_VERTEX] as PackedVector3Array).to_byte_array())
			entry["indices"] = _stored((arrays[Mesh.ARRAY_INDEX] as PackedInt32Array).to_byte_array())
			if arrays[Mesh.ARRAY_NORMAL]:
				entry["normals"] = _stored((arrays[Mesh.ARRAY_NORMAL] as PackedVector3Array).to_byte_array())
			if arrays[Mesh.ARRAY_TEX_UV]:
				entry["uvs"] = _stored((arrays[Mesh.ARRAY_TEX_UV] as PackedVector2Array).to_byte_array())
			if arrays[Mesh.ARRAY_COLOR]:
				entry["colors"] = _stored((arrays[Mesh.ARRAY_COLOR] as PackedColorArray).to_byte_array())
		surfaces.append(entry)
	return _listed("meshes", mesh, surfaces)


func _material(material: Material) -> int:
	if not material:
		return -1
	if _indices.has(material):
		return _indices[material]
	var entry := {"name": material.resource_name}
	var standard := material as BaseMaterial3D
	var albedo: Array = [standard.albedo_color, standard.albedo_texture] if standard else _albedo_of(material as ShaderMaterial)
	var color: Color = albedo[0]
	entry["color"] = [color.r, color.g, color.b]
	entry.merge(_texture(albedo[1] as Texture2D))
	if standard:
		var is_clear := standard.transparency != BaseMaterial3D.TRANSPARENCY_DISABLED and color.a == 0
		if standard.transparency != BaseMaterial3D.TRANSPARENCY_DISABLED:
			var is_cut := standard.transparency == BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
			entry["alpha_cutoff"] = standard.alpha_scissor_threshold if is_cut else 0.05
		entry.merge({"is_clear": is_clear or standard.blend_mode == BaseMaterial3D.BLEND_MODE_ADD,
				"has_vertex_colors": standard.vertex_color_use_as_albedo, "is_triplanar": standard.uv1_triplanar,
				"uv_scale": [standard.uv1_scale.x, standard.uv1_scale.y], "uv_offset": [standard.uv1_offset.x, standard.uv1_offset.y]})
	return _listed("materials", material, entry)


## Guesses a shader's colour and texture from the names of its parameters.
static func _albedo_of(material: ShaderMaterial) -> Array:
	var albedo: Array = [Color.WHITE, null]
	var pattern := RegEx.create_from_string(r"(?i)^(tex(ture)?_?)?(albedo|diffuse|base_?colou?r|main_?tex|colou?r$)")
	for uniform: Dictionary in material.shader.get_shader_uniform_list() if material and material.shader else []:
		var name: String = uniform["name"]
		var value: Variant = material.get_shader_parameter(name) if pattern.search(name) else null
		if value is Color or value is Texture2D:
			albedo[0 if value is Color else 1] = value
	return albedo


## hitlab decodes an image file itself, when it is first drawn.
func _texture(texture: Texture2D) -> Dictionary:
	if not texture:
		return {}
	var path := texture.resource_path
	if texture is not PlaceholderTexture2D:
		return _embedded(texture.get_image())
	if path.get_extension().to_lower() not in Mirror.IMAGE_EXTENSIONS:
		return {}
	var extracted := _import_folder.path_join(path.trim_prefix("res://"))
	var file := _mirror.original(path) if FileAccess.file_exists(_mirror.original(path)) else extracted
	if not FileAccess.file_exists(file):
		_warnings.append("%s is missing" % path)
		return {}
	var is_common := path.get_extension().to_lower() in ["png", "jpg", "jpeg", "webp", "tga", "bmp"]
	return {"texture": file} if is_common else _embedded(Image.load_from_file(file))


func _embedded(image: Image) -> Dictionary:
	if not image or image.is_empty() or image.decompress() != OK and image.is_compressed():
		return {}
	return {"png": _stored(image.save_png_to_buffer())}
