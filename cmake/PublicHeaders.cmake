# The headers that are installed. Each is a promise: a program that uses it keeps compiling in every later release. A
# header is private until it is listed here, and a listed one may include only listed ones. docs/library.md describes them.

# Adds core/FOLDER/NAME.hpp for each NAME.
macro(hitlab_public folder)
  foreach(name ${ARGN})
    list(APPEND hitlab_public_headers core/${folder}/${name}.hpp)
  endforeach()
endmacro()

hitlab_public(base image limits math memory parallel profile_history profiler progress random result statistics text
  timing units)
hitlab_public(geometry entry nearest outline primitives query_shape triangle_cast upright)
hitlab_public(bvh bvh dynamic_bvh)
hitlab_public(mesh adjacency convex_hull mesh model shapes simplify triangulate)
hitlab_public(collider collider mass placed shape triangle_tree)
hitlab_public(query brute_force formula query request shape_query simd world)
hitlab_public(asset bake pose poser rig roles tree)
hitlab_public(fit bounding compare fit goal handwork kind score wrap)
hitlab_public(fit/contact checks)
hitlab_public(fit/hitboxes choice hitboxes physique proof)
hitlab_public(measure geodesic girth measurement plane_sweep reading surface)
hitlab_public(trajectory aim flight ribbon setup)
hitlab_public(walk check obstacle pawn player reach route walker)
hitlab_public(dynamics body bullet_queries engine simulation)
hitlab_public(draw camera draw_list font palette render_mesh render_queue replay screen_shapes)
hitlab_public(hud hud hud_order hud_painter particles)
hitlab_public(scene asset asset_store figure scene spawner split stage)
hitlab_public(paint backdrop cost_map handles painter sketch)
hitlab_public(pick arrange explain picking)
hitlab_public(io csv files image_file json)
hitlab_public(io/models model_file obj_file obj_pass)
hitlab_public(io/documents collider_file hud_file measurement_file ray_file scene_file scene_notes throw_file
  trace_file)
hitlab_public(io/export common)
hitlab_public(convert collider_import export exporters)
hitlab_public(batch batch_fit)
hitlab_public(experiment contact_comparison contest experiment lineup report report_text)
