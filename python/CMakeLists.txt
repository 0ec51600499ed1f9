# The package is put together in python/hitlab of the build folder, so that PYTHONPATH can point there.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
find_package(Threads REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/hitlab)
hitlab_sources(sources native)
Python_add_library(hitlab_python MODULE WITH_SOABI ${sources} ${hitlab_optimised_objects})
hitlab_configure(hitlab_python)
# pybind11 takes longer to compile than all of our files, so they always compile as one.
set_target_properties(hitlab_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} CXX_VISIBILITY_PRESET hidden UNITY_BUILD ON)
target_compile_definitions(hitlab_python PRIVATE HITLAB_VERSION="${PROJECT_VERSION}")
target_link_libraries(hitlab_python PRIVATE hitlab::core pybind11::headers Threads::Threads)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # Our libraries' symbols stay within it, so calls between them are direct, and clash with no other module's.
  target_link_options(hitlab_python PRIVATE LINKER:--exclude-libs,ALL $<$<CONFIG:Release>:-s>)
endif()

file(GLOB files CONFIGURE_DEPENDS hitlab/*.py hitlab/*.pyi hitlab/py.typed)
foreach(file IN LISTS files)
  cmake_path(GET file FILENAME name)
  configure_file(${file} ${package}/${name} COPYONLY)
endforeach()
