find_package(PkgConfig REQUIRED)
find_package(assimp REQUIRED)
find_package(Bullet MODULE REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(hwy REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Qhull REQUIRED)
find_package(TBB REQUIRED)
find_package(tinyobjloader REQUIRED)
find_package(tl-expected REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

hitlab_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_library(hitlab_core STATIC ${sources})
add_library(hitlab::core ALIAS hitlab_core)
hitlab_configure(hitlab_core)
hitlab_precompile(hitlab_core)
target_include_directories(hitlab_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_include_directories(hitlab_core SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
target_link_libraries(hitlab_core
  PUBLIC fmt::fmt glm::glm tl::expected
  PRIVATE ${BULLET_LIBRARIES} assimp::assimp hwy::hwy meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json PkgConfig::stb
          Qhull::qhull_r TBB::tbb tinyobjloader::tinyobjloader_double)

# Left out: targets that our tests have not run on, and those whose vectors cannot be members of a struct.
target_compile_definitions(hitlab_core PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

# Highway compiles these once for each SIMD target, by having them include themselves.
set(kernels ${sources})
list(FILTER kernels INCLUDE REGEX "kernels\\.cpp$")
set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# GCC pairs up the scalar doubles of the exact tests, and the shuffles cost more than they save.
set_source_files_properties(query/kernels.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-vectorize>)

hitlab_embed(hitlab_core core/io/export/export.hpp unity_asset ${PROJECT_SOURCE_DIR}/assets/unity)
