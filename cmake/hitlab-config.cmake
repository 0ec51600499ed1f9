# Provides hitlab::query and hitlab::core. With "COMPONENTS query" it provides, and looks for the dependencies of, the
# first alone. They are static libraries, so whoever links them links their libraries too.
include(CMakeFindDependencyMacro)
foreach(package fmt glm hwy meshoptimizer Qhull TBB tl-expected)
  find_dependency(${package})
endforeach()
include(${CMAKE_CURRENT_LIST_DIR}/hitlab-query.cmake)
if(hitlab_FIND_COMPONENTS STREQUAL "query")
  return()
endif()

foreach(package assimp draco nlohmann_json pugixml TinyGLTF tinyobjloader)
  find_dependency(${package})
endforeach()
include(${CMAKE_CURRENT_LIST_DIR}/hitlab-core.cmake)
