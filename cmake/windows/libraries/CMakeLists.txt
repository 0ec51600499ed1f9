# The libraries whose own build cannot cross-compile, or makes far more than we link. scripts/lib/windows-libraries
# builds this, with each source package unpacked below SOURCES.
cmake_minimum_required(VERSION 3.25)
project(hitlab_libraries LANGUAGES C CXX)

# library(PACKAGE TARGET FOLDER PATTERN...) compiles the files of FOLDER that match, for find_package(PACKAGE).
function(library package target folder)
  list(TRANSFORM ARGN PREPEND ${SOURCES}/${folder}/)
  file(GLOB files ${ARGN})
  add_library(${target} STATIC ${files})
  target_include_directories(${target} PRIVATE ${SOURCES}/${folder})
  install(TARGETS ${target} EXPORT ${package} INCLUDES DESTINATION include)
  install(EXPORT ${package} NAMESPACE ${package}:: FILE ${package}Config.cmake DESTINATION lib/cmake/${package})
endfunction()

# headers(FOLDER DESTINATION) installs those of FOLDER and of the folders in it.
function(headers folder destination)
  install(DIRECTORY ${SOURCES}/${folder}/ DESTINATION include/${destination} FILES_MATCHING REGEX "\\.(h|hpp|inl)$")
endfunction()

file(WRITE ${PROJECT_BINARY_DIR}/stb.c [[
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_image.h>
#include <stb_image_write.h>
#include <stb_truetype.h>
]])
add_library(stb STATIC ${PROJECT_BINARY_DIR}/stb.c)
target_include_directories(stb PRIVATE ${CMAKE_INSTALL_PREFIX}/include/stb)
install(TARGETS stb)

find_package(SDL2 REQUIRED)
library(imgui imgui imgui imgui*.cpp misc/cpp/*.cpp backends/imgui_impl_opengl3.cpp backends/imgui_impl_sdl.cpp
        backends/imgui_impl_sdl2.cpp)
target_include_directories(imgui PRIVATE ${SDL2_INCLUDE_DIRS} INTERFACE $<INSTALL_INTERFACE:include/imgui>)
headers(imgui imgui)
headers(imgui/misc/cpp imgui)

library(Qhull qhull_r qhull/src libqhull_r/*.c)
headers(qhull/src/libqhull_r libqhull_r)

# With the part of Minizip that Assimp's DAE reader needs.
library(z z zlib adler32.c compress.c crc32.c deflate.c inf*.c trees.c uncompr.c zutil.c contrib/minizip/ioapi.c
        contrib/minizip/unzip.c)
install(FILES ${SOURCES}/zlib/zconf.h ${SOURCES}/zlib/zlib.h DESTINATION include)
install(FILES ${SOURCES}/zlib/contrib/minizip/ioapi.h ${SOURCES}/zlib/contrib/minizip/unzip.h DESTINATION include)

# Only the decoder.
library(webpdecoder webpdecoder libwebp src/dec/*.c src/dsp/*.c src/utils/*.c)
headers(libwebp/src/webp webp)
