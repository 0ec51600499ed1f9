find_program(GLAD_PROGRAM glad REQUIRED)
set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
# At configure time, so that tools that only read the sources find its header too.
if(NOT EXISTS ${glad}/src/gl.c)
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
    ${GLAD_PROGRAM} --quiet --api gl:core=3.3 --extensions GL_KHR_debug --reproducible --out-path ${glad} c)
endif()
add_library(hitlab_glad STATIC ${glad}/src/gl.c)
target_include_directories(hitlab_glad SYSTEM PUBLIC ${glad}/include)

hitlab_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_library(hitlab_render STATIC ${sources})
hitlab_configure(hitlab_render)
hitlab_embed(hitlab_render render/shader_source.hpp shader_source ${PROJECT_SOURCE_DIR}/shaders)
target_link_libraries(hitlab_render PUBLIC hitlab::core PRIVATE hitlab_glad)
