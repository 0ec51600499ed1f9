# Prints each scene of the arguments as a list of its nodes, with what matters of each to physics.
extends SceneTree


func _initialize() -> void:
	await process_frame
	for path in OS.get_cmdline_user_args():
		var scene := (load(path) as PackedScene).instantiate()
		root.add_child(scene)
		var nodes := []
		for node: Node in [scene] + scene.find_children("*", "Node3D", true, false):
			var entry := {"path": scene.get_path_to(node), "class": node.get_class(), "layers": node.get("collision_layer"), "mass": node.get("mass")}
			if node is RigidBody3D:
				entry["inertia"] = _listed((node as RigidBody3D).inertia)
			if node is CollisionShape3D or node is MeshInstance3D and node.get("mesh"):
				var mesh := (node as CollisionShape3D).shape.get_debug_mesh() if node is CollisionShape3D else (node as MeshInstance3D).mesh
				var box := (node as Node3D).global_transform * mesh.get_aabb()
				entry.merge({"min": _listed(box.position), "max": _listed(box.end), "shape": (node as CollisionShape3D).shape.get_class() if node is CollisionShape3D else ""})
			nodes.append(entry)
		print("said ", JSON.stringify(nodes))
		scene.free()
	quit()


func _listed(vector: Vector3) -> Array[float]:
	return [vector.x, vector.y, vector.z]
