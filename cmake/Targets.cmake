# Settings that every target of ours shares.

function(hitlab_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF UNITY_BUILD_BATCH_SIZE ${HITLAB_UNITY_BATCH})
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8 /fp:precise)
    return()
  endif()
  # A fused multiply-add makes a shared edge test differently from its two sides, which lets rays through.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wold-style-cast -Wnon-virtual-dtor
    -Woverloaded-virtual -Wimplicit-fallthrough -Wno-missing-field-initializers -Wno-psabi
    $<$<BOOL:${HITLAB_WERROR}>:-Werror>)
  if(CMAKE_POSITION_INDEPENDENT_CODE AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # Without this, GCC inlines only functions marked inline, because another library could interpose the rest.
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  endif()
  if(HITLAB_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=${HITLAB_SANITIZE} -fno-sanitize-recover=all)
    target_link_options(${target} PUBLIC -fsanitize=${HITLAB_SANITIZE})
  endif()
endfunction()

# UBSan's pointer checks take a third of the compile time. The queries, the readers and the document keep them.
function(hitlab_skip_pointer_checks target)
  if(HITLAB_SANITIZE MATCHES undefined)
    target_compile_options(${target} PRIVATE -fno-sanitize=null,alignment,vptr,object-size,pointer-overflow)
  endif()
endfunction()

# In a Quick build, halves the compile time of a target that spends its run time in the code that it calls.
function(hitlab_optimise_lightly target)
  if(HITLAB_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Quick>:-O0>)
  elseif(NOT MSVC)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Quick>:-Og>)
  endif()
endfunction()

# The linker keeps the first copy of an inline function that it sees. In a Quick build, a program lists these objects
# among its sources, so that it gets their copies and not the ones compiled with -Og.
if(CMAKE_BUILD_TYPE STREQUAL Quick)
  set(hitlab_optimised_objects $<TARGET_OBJECTS:hitlab_query> $<TARGET_OBJECTS:hitlab_core>)
endif()

# Sets `variable` to every .cpp file below the given folders, so that a new file needs no entry in a list. It takes
# NAME_posix.cpp or NAME_windows.cpp, whichever suits the system.
function(hitlab_sources variable)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
  set(windows_files ${files})
  list(FILTER windows_files INCLUDE REGEX "_windows\\.cpp$")
  # The macros of windows.h must reach no other file.
  set_source_files_properties(${windows_files} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  if(WIN32)
    list(FILTER files EXCLUDE REGEX "_posix\\.cpp$")
  else()
    list(REMOVE_ITEM files ${windows_files})
  endif()
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

# Gives a program for Windows its manifest and version. ICON adds the icon.
function(hitlab_windows_resources target)
  if(NOT WIN32)
    return()
  endif()
  set(script ${CMAKE_CURRENT_BINARY_DIR}/${target}.rc)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/windows/hitlab.rc.in ${script} @ONLY)
  target_sources(${target} PRIVATE ${script})
  set_source_files_properties(${script} PROPERTIES COMPILE_DEFINITIONS "HITLAB_WITH_${ARGN}"
    OBJECT_DEPENDS ${PROJECT_SOURCE_DIR}/cmake/windows/hitlab.manifest)
endfunction()

# Parses the headers that nearly every file includes once per target. A unity build has no use for that.
function(hitlab_precompile target)
  if(NOT CMAKE_UNITY_BUILD)
    target_precompile_headers(${target} PRIVATE
      <algorithm> <filesystem> <functional> <map> <memory> <mutex> <optional> <span> <string> <unordered_map>
      <variant> <vector> <fmt/core.h> <glm/glm.hpp> <glm/gtc/quaternion.hpp> <tl/expected.hpp> ${ARGN})
  endif()
endfunction()

# Compiles files into `target`. `function` finds one by its path below `folder`; `header` declares it.
function(hitlab_embed target header function folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
  list(TRANSFORM files PREPEND ${folder}/ OUTPUT_VARIABLE paths)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  set(script ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
  add_custom_command(OUTPUT ${output} DEPENDS ${paths} ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DHEADER=${header} -DFUNCTION=${function} -DFOLDER=${folder} "-DFILES=${files}"
            -DOUTPUT=${output} -P ${script})
  target_sources(${target} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
