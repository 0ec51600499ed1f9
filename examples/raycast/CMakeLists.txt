cmake_minimum_required(VERSION 3.25)
project(raycast LANGUAGES C CXX)

if(HITLAB_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(hitlab GIT_REPOSITORY ${HITLAB_REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(hitlab)
else()
  find_package(hitlab REQUIRED)
endif()

add_executable(raycast main.cpp)
target_link_libraries(raycast PRIVATE hitlab::core)
