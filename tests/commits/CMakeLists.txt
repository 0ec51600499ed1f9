# Builds query_times with the library of any commit, whose files are in HITLAB_SOURCE.
cmake_minimum_required(VERSION 3.25)
project(query_times LANGUAGES C CXX)

add_subdirectory(${HITLAB_SOURCE} hitlab EXCLUDE_FROM_ALL)
add_executable(query_times query_times.cpp)
target_link_libraries(query_times PRIVATE hitlab::core)
