# Provides hitlab::core. It is a static library, so whoever links it links its libraries too.
include(CMakeFindDependencyMacro)
foreach(package assimp fmt glm hwy meshoptimizer nlohmann_json Qhull TBB tinyobjloader tl-expected)
  find_dependency(${package})
endforeach()
include(${CMAKE_CURRENT_LIST_DIR}/hitlab-targets.cmake)
