@tool
## Reads the triangles of a scene's meshes.
extends RefCounted


## Returns a surface's arrays, always with indices. It is empty if the surface has lines or points.
static func triangle_arrays(mesh: Mesh, surface: int) -> Array:
	var array_mesh := mesh as ArrayMesh
	if array_mesh and array_mesh.surface_get_primitive_type(surface) != Mesh.PRIMITIVE_TRIANGLES or mesh is PointMesh:
		return []
	var arrays := mesh.surface_get_arrays(surface)
	if arrays.is_empty() or arrays[Mesh.ARRAY_VERTEX] is not PackedVector3Array:
		return []
	if not arrays[Mesh.ARRAY_INDEX]:
		arrays[Mesh.ARRAY_INDEX] = PackedInt32Array(range((arrays[Mesh.ARRAY_VERTEX] as PackedVector3Array).size()))
	return arrays


## Returns null for a mesh that is not skinned.
static func skeleton_of(node: MeshInstance3D) -> Skeleton3D:
	# Before Godot 4.6, and in projects from then, no path means the parent.
	var skeleton := node.get_node_or_null(node.skeleton if node.skeleton else ^"..") as Skeleton3D
	return skeleton if node.skin and node.skin.get_bind_count() > 0 else null


static func bone_of(node: MeshInstance3D, bind: int) -> int:
	var name := node.skin.get_bind_name(bind)
	return maxi(0, skeleton_of(node).find_bone(name) if name else node.skin.get_bind_bone(bind))


## Returns where the first bone puts a skinned mesh at rest, or the identity.
static func skin_transform(node: MeshInstance3D) -> Transform3D:
	var skeleton := skeleton_of(node)
	return skeleton.get_bone_global_rest(bone_of(node, 0)) * node.skin.get_bind_pose(0) if skeleton else Transform3D.IDENTITY


## Returns the transform from a node into an ancestor. Unlike global_transform, it works outside the tree.
static func transform_below(top: Node, node: Node) -> Transform3D:
	var result := Transform3D.IDENTITY
	while node != top:
		if node is Node3D:
			result = (node as Node3D).transform * result
		node = node.get_parent()
	return result


## Whether it is a collision mesh for Unreal, or a detail level above 0. Godot would draw both.
static func is_helper(node: Node) -> bool:
	var name := String(node.name)
	var level := name.to_upper().get_slice("_LOD", 1) if "_LOD" in name.to_upper() else ""
	return node is MeshInstance3D and (name.left(4) in ["UCX_", "UBX_", "USP_", "UCP_"] or level.to_int() > 0)


## Returns the visible meshes at and below a node, without those of the bodies below it.
static func visible_below(top: Node) -> Array[MeshInstance3D]:
	var found: Array[MeshInstance3D] = []
	var open: Array[Node] = [top]
	while not open.is_empty():
		var node: Node = open.pop_back()
		if node != top and (node is CollisionObject3D or node is Node3D and not (node as Node3D).visible or is_helper(node)):
			continue
		if node is MeshInstance3D and (node as MeshInstance3D).mesh:
			found.append(node)
		open.append_array(node.get_children())
	return found


## Returns the points and the indices of each surface of the meshes, in the space that `frame` leads to from `top`.
static func surfaces_of(top: Node, meshes: Array[MeshInstance3D], frame: Transform3D) -> Array[Dictionary]:
	var surfaces: Array[Dictionary] = []
	for node in meshes:
		var place := frame * transform_below(top, node) * skin_transform(node)
		for surface in node.mesh.get_surface_count():
			var arrays := triangle_arrays(node.mesh, surface)
			if not arrays.is_empty():
				surfaces.append({"points": place * (arrays[Mesh.ARRAY_VERTEX] as PackedVector3Array),
						"indices": arrays[Mesh.ARRAY_INDEX], "is_mirrored": place.basis.determinant() < 0})
	return surfaces


## Returns a binary PLY file.
static func as_ply(surfaces: Array[Dictionary]) -> PackedByteArray:
	var points: PackedVector3Array = []
	var faces: PackedInt32Array = []
	for surface in surfaces:
		var indices: PackedInt32Array = surface["indices"]
		var first := points.size()
		# Godot's front faces are clockwise.
		var second := 1 if surface["is_mirrored"] else 2
		for at in range(0, indices.size() - 2, 3):
			faces.append_array([3, first + indices[at], first + indices[at + second], first + indices[at + 3 - second]])
		points.append_array(surface["points"] as PackedVector3Array)
	var real := "double" if OS.has_feature("double") else "float"
	var header := "\n".join(["ply", "format binary_little_endian 1.0", "element vertex %d" % points.size(),
			"property %s x\nproperty %s y\nproperty %s z" % [real, real, real], "element face %d" % (faces.size() >> 2),
			"property list int int vertex_indices", "end_header\n"])
	return header.to_ascii_buffer() + points.to_byte_array() + faces.to_byte_array()
