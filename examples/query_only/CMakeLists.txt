# A program that only casts. It needs no Assimp, no Bullet and no reader of files, not even to configure.
cmake_minimum_required(VERSION 3.25)
project(query_only LANGUAGES C CXX)

if(HITLAB_REPOSITORY)
  include(FetchContent)
  set(HITLAB_CORE OFF)
  FetchContent_Declare(hitlab GIT_REPOSITORY ${HITLAB_REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(hitlab)
else()
  find_package(hitlab REQUIRED COMPONENTS query)
endif()

add_executable(query_only main.cpp)
target_link_libraries(query_only PRIVATE hitlab::query)
