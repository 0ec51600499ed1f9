cmake_minimum_required(VERSION 3.25)
project(hitlab VERSION 0.1.0 DESCRIPTION "A workbench for hit detection" LANGUAGES C CXX)

option(HITLAB_APP "Build the window and the commands (needs SDL2, Dear ImGui and OpenGL)" ${PROJECT_IS_TOP_LEVEL})
option(HITLAB_TESTS "Build the tests" OFF)
option(HITLAB_BENCHMARKS "Build the benchmarks (needs Embree and Bullet)" OFF)
option(HITLAB_WERROR "Treat warnings as errors" OFF)
set(HITLAB_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(PROJECT_IS_TOP_LEVEL)
  # The kernels are vectorised by hand, so -O3 would mostly add compile time.
  string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
endif()

include(cmake/Targets.cmake)

add_subdirectory(core)
if(HITLAB_APP)
  add_subdirectory(render)
  add_subdirectory(app)
endif()
if(HITLAB_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(HITLAB_BENCHMARKS)
  add_subdirectory(tests/bench)
endif()
