@tool
## Gives an imported model's bare shapes to the body that the model is a part of.
##
## Godot uses only the shapes that are children of a body, and those of an instanced model are grandchildren.
extends Node

var _body: CollisionObject3D
var _owners: PackedInt32Array = []


func _enter_tree() -> void:
	var place := Transform3D.IDENTITY
	var above := get_parent()
	while above is Node3D and above is not CollisionObject3D:
		place = (above as Node3D).transform * place
		above = above.get_parent()
	_body = above as CollisionObject3D if above != get_parent() else null
	for sibling in get_parent().get_children():
		var shape := sibling as CollisionShape3D
		if _body and shape and shape.shape and not shape.disabled:
			_owners.append(_body.create_shape_owner(shape))
			_body.shape_owner_set_transform(_owners[-1], place * shape.transform)
			_body.shape_owner_add_shape(_owners[-1], shape.shape)


func _exit_tree() -> void:
	for id in _owners:
		_body.remove_shape_owner(id)
	_owners.clear()
