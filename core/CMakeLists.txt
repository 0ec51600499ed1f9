# hitlab::query is the engine: shapes, trees and queries. hitlab::core adds all the rest.

# These folders mostly call other code and format text, so a Quick build optimises them lightly.
# Under the sanitizers nothing is timed, so that goes for all but the number crunching.
if(HITLAB_SANITIZE)
  hitlab_sources(light_sources convert ops io scene view)
else()
  hitlab_sources(light_sources convert ops io/engines io/models/godot io/models/mjcf io/models/urdf)
endif()

# hitlab_library(NAME FOLDER...) makes hitlab::NAME.
function(hitlab_library name)
  hitlab_sources(sources ${ARGN})
  list(REMOVE_ITEM sources ${light_sources})
  add_library(hitlab_${name} STATIC ${sources})
  add_library(hitlab::${name} ALIAS hitlab_${name})
  set_target_properties(hitlab_${name} PROPERTIES EXPORT_NAME ${name})
  hitlab_configure(hitlab_${name})
  hitlab_precompile(hitlab_${name})
  target_link_libraries(hitlab_${name} PRIVATE hwy::hwy meshoptimizer::meshoptimizer)

  # Left out: AVX-512, which measured no faster, and targets that our tests have not run on or whose vectors cannot be
  # members of a struct. Highway gives wider targets lower bits, so the first term covers those of later versions too.
  target_compile_definitions(hitlab_${name} PRIVATE
    "HWY_DISABLED_TARGETS=((HWY_AVX2-1)|HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
  # Every 64-bit ARM has NEON, so there is nothing to choose. The second definition is how Highway is told to leave
  # out its target attributes, with which GCC refuses each implicit constructor that makes a vector.
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
    target_compile_definitions(hitlab_${name} PRIVATE HWY_COMPILE_ONLY_STATIC TOOLCHAIN_MISS_SYS_AUXV_H)
  endif()
  # Highway compiles these once for each SIMD target, by having them include themselves. After a precompiled
  # header, GCC takes such a file for optimised when it is not, and fails on its intrinsics.
  list(FILTER sources INCLUDE REGEX "kernels\\.cpp$")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
  if(HITLAB_SANITIZE)
    # Marking the scope of each temporary vector would take most of the time of the fitting tests.
    set_property(SOURCE ${sources} APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize-address-use-after-scope)
  else()
    # People time queries with a Quick build too, and GLM asserts every index.
    set_property(SOURCE ${sources} APPEND PROPERTY COMPILE_DEFINITIONS $<$<CONFIG:Quick>:NDEBUG>)
  endif()
endfunction()

find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(hwy REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(Qhull REQUIRED)
find_package(Threads REQUIRED)
find_package(TBB REQUIRED)
find_package(tl-expected REQUIRED)
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

hitlab_library(query base geometry bvh mesh collider query)
target_include_directories(hitlab_query PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_include_directories(hitlab_query SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})
target_link_libraries(hitlab_query
  PUBLIC fmt::fmt glm::glm tl::expected
  PRIVATE $<IF:$<TARGET_EXISTS:Qhull::qhull_r>,Qhull::qhull_r,Qhull::qhullstatic_r> TBB::tbb)

# GCC pairs up the scalar doubles of the exact tests, and the shuffles cost more than they save.
set(cast_kernels query/kernels.cpp query/batch_kernels.cpp query/packet_kernels.cpp)
set_property(SOURCE ${cast_kernels} APPEND PROPERTY COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-vectorize>)
if(HITLAB_SANITIZE)
  set_source_files_properties(${cast_kernels} PROPERTIES COMPILE_DEFINITIONS HITLAB_SANITIZED)
endif()
if(HITLAB_FUZZ)
  # With the fuzzer's counters, the optimiser would still spend many minutes on them.
  set_property(SOURCE ${cast_kernels} APPEND PROPERTY COMPILE_OPTIONS -O0)
endif()

if(NOT HITLAB_CORE)
  return()
endif()

find_package(assimp REQUIRED)
find_package(Bullet MODULE REQUIRED)
find_package(draco REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(TinyGLTF REQUIRED)
find_package(tinyobjloader REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_library(STB_LIBRARY stb)
find_path(WEBP_INCLUDE_DIR webp/decode.h REQUIRED)
find_library(WEBP_LIBRARY NAMES webp webpdecoder REQUIRED)

hitlab_library(core asset fit robot measure trajectory walk dynamics scene io view experiment)
target_include_directories(hitlab_core SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS} ${STB_INCLUDE_DIR} ${WEBP_INCLUDE_DIR})
# TinyGLTF must come before Draco, which exports an older copy of it with structs of other sizes.
target_link_libraries(hitlab_core
  PUBLIC hitlab_query
  PRIVATE ${BULLET_LIBRARIES} assimp::assimp TinyGLTF::TinyGLTF draco::draco nlohmann_json::nlohmann_json
          pugixml::pugixml tinyobjloader::tinyobjloader_double ${WEBP_LIBRARY})
hitlab_embed(hitlab_core core/io/engines/common.hpp unity_asset ${PROJECT_SOURCE_DIR}/assets/unity)
hitlab_embed(hitlab_core core/io/models/godot/project.hpp godot_asset ${PROJECT_SOURCE_DIR}/assets/godot)
hitlab_embed(hitlab_core core/io/documents/throw_preview.hpp preview_asset ${PROJECT_SOURCE_DIR}/assets/previews)

hitlab_skip_pointer_checks(hitlab_core)

add_library(hitlab_core_light OBJECT ${light_sources})
hitlab_configure(hitlab_core_light)
hitlab_optimise_lightly(hitlab_core_light)
hitlab_precompile(hitlab_core_light)
target_link_libraries(hitlab_core_light
  PRIVATE hitlab_query assimp::assimp draco::draco meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json
          pugixml::pugixml TinyGLTF::TinyGLTF tinyobjloader::tinyobjloader_double)
target_include_directories(hitlab_core_light SYSTEM PRIVATE ${STB_INCLUDE_DIR} ${WEBP_INCLUDE_DIR})
target_sources(hitlab_core PRIVATE $<TARGET_OBJECTS:hitlab_core_light>)

# See io/mingw_fixes_windows.cpp.
if(MINGW)
  target_link_options(hitlab_core INTERFACE
    LINKER:--wrap=mbrtowc,--wrap=_wopendir,--wrap=_wreaddir,--wrap=_wclosedir,--undefined=__wrap_mbrtowc)
endif()

# Debian builds stb as a library. Elsewhere it is header-only.
if(STB_LIBRARY)
  target_link_libraries(hitlab_core PRIVATE ${STB_LIBRARY})
else()
  set_source_files_properties(io/image_file.cpp view/draw/font.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_DEFINITIONS "STB_IMAGE_IMPLEMENTATION;STB_IMAGE_WRITE_IMPLEMENTATION;STB_TRUETYPE_IMPLEMENTATION")
endif()
include(${PROJECT_SOURCE_DIR}/cmake/Jolt.cmake OPTIONAL)
