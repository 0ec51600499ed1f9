# Installs the headers that the manual names, and every header that they include. All others are private. It runs at
# install time, so it follows today's includes. `cmake -P cmake/PublicHeaders.cmake` prints the list instead.
cmake_policy(VERSION 3.25)

set(pending
  asset/bake asset/pose asset/poser asset/rig asset/tree
  collider/collider collider/mass collider/shape
  convert/export
  dynamics/engine dynamics/simulation
  fit/contact/checks fit/goal fit/hitboxes/hitboxes fit/hitboxes/proof
  io/documents/collider_file io/documents/scene_file io/models/model_file
  measure/geodesic
  query/query query/shape_query query/world
  scene/asset_store scene/scene scene/split
  trajectory/flight
  walk/check walk/route walk/walker)
list(TRANSFORM pending REPLACE ".+" "core/\\0.hpp")

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)
set(headers "")
while(pending)
  list(POP_FRONT pending header)
  if(NOT header IN_LIST headers)
    list(APPEND headers ${header})
    file(STRINGS ${root}/${header} includes REGEX "^#include \"core/")
    list(TRANSFORM includes REPLACE "^#include \"([^\"]+)\".*" "\\1")
    list(APPEND pending ${includes})
  endif()
endwhile()

list(SORT headers)
foreach(header IN LISTS headers)
  if(hitlab_include_folder)
    cmake_path(GET header PARENT_PATH folder)
    set(destination "${CMAKE_INSTALL_PREFIX}/")
    cmake_path(APPEND destination ${hitlab_include_folder} ${folder})
    file(INSTALL ${root}/${header} DESTINATION ${destination})
  else()
    message(${header})
  endif()
endforeach()
