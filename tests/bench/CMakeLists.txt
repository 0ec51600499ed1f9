find_package(assimp REQUIRED)
find_package(embree REQUIRED)
find_package(TinyGLTF REQUIRED)
find_package(tinyobjloader REQUIRED)

hitlab_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(hitlab_bench ${sources})
hitlab_configure(hitlab_bench)
set_target_properties(hitlab_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(hitlab_bench PRIVATE HITLAB_PROGRAM="$<TARGET_FILE:hitlab>")
target_link_libraries(hitlab_bench PRIVATE TinyGLTF::TinyGLTF hitlab_document assimp::assimp embree
                      tinyobjloader::tinyobjloader_double)

add_executable(query_times ../commits/query_times.cpp)
hitlab_configure(query_times)
target_link_libraries(query_times PRIVATE hitlab::core)
