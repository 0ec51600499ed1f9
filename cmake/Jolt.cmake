# Jolt is a second engine for `compare --engine jolt`, where CMake finds it. Nothing needs it.

option(HITLAB_JOLT "Use Jolt Physics if it is found" ON)
if(HITLAB_JOLT)
  find_package(Jolt CONFIG QUIET)
endif()
if(NOT HITLAB_JOLT OR NOT TARGET Jolt::Jolt)
  return()
endif()

# Its target is not linked, but taken apart, for two reasons. Its definitions, which decide the layout of its classes,
# follow our build type and not the one that it was built with. And its options would compile inline functions that the
# whole program shares for a newer processor.
get_target_property(jolt_configurations Jolt::Jolt IMPORTED_CONFIGURATIONS)
list(GET jolt_configurations -1 jolt_configuration)
get_target_property(jolt_library Jolt::Jolt IMPORTED_IMPLIB_${jolt_configuration})
if(NOT jolt_library)
  get_target_property(jolt_library Jolt::Jolt IMPORTED_LOCATION_${jolt_configuration})
endif()
get_target_property(jolt_folders Jolt::Jolt INTERFACE_INCLUDE_DIRECTORIES)
get_target_property(jolt_definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
string(TOUPPER "${jolt_definitions}" jolt_definitions)
string(REGEX REPLACE "\\$<CONFIG:([A-Z]+,)*${jolt_configuration}(,[A-Z]+)*>" "1" jolt_definitions "${jolt_definitions}")
string(REGEX REPLACE "\\$<1:([^>]*)>" "\\1" jolt_definitions "${jolt_definitions}")
string(REGEX REPLACE "\\$<\\$<CONFIG:[^>]*>:[^>]*>" "" jolt_definitions "${jolt_definitions}")
list(FILTER jolt_definitions INCLUDE REGEX "^JPH_")
list(FILTER jolt_definitions EXCLUDE REGEX "^JPH_USE_(AVX|SSE|LZCNT|TZCNT|F16C|FMADD)")
if(NOT jolt_configuration STREQUAL "DEBUG")
  list(APPEND jolt_definitions JPH_NO_DEBUG)
endif()

# Its folder may hold other versions of our other libraries, so only its own files look there, and last.
list(TRANSFORM jolt_folders PREPEND $<IF:$<CXX_COMPILER_ID:MSVC>,/external:I,-idirafter> OUTPUT_VARIABLE jolt_options)
set_source_files_properties(dynamics/engine.cpp dynamics/jolt_engine.cpp dynamics/jolt_shapes.cpp PROPERTIES
  COMPILE_DEFINITIONS "HITLAB_HAS_JOLT;${jolt_definitions}" COMPILE_OPTIONS "${jolt_options}"
  SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)

# By its path, so that the installed package links without looking for it, and the installed program finds it.
target_link_libraries(hitlab_core PRIVATE ${jolt_library})
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON PARENT_SCOPE)
message(STATUS "Found Jolt: ${jolt_library}")
